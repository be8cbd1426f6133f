#pragma once

#include <optional>
#include <vector>

#include "io/case/document.hpp"
#include "io/case/quantity.hpp"
#include "solver/setup.hpp"

namespace lbm {

using Options = std::vector<std::string_view>;

/// A place in a case, to be read as a typed value. Whatever does not fit throws an InputError with file,
/// line, key and remedy. Defaults are written into the tree as they are used, so that it ends up complete.
class Entry {
 public:
  explicit Entry(Node& node, std::string path = "") : node_(&node), path_(std::move(path)) {}

  const std::string& key() const { return node_->key; }
  bool is(std::string_view word) const { return node_->kind == Node::Kind::scalar && node_->text == word; }
  [[noreturn]] void fail(const std::string& message) const;

  /// Requires a map with no other keys.
  void allow(const Options& keys) const;
  std::optional<Entry> find(std::string_view key) const;
  Entry at(std::string_view key) const;
  /// `fallback` is YAML.
  Entry get(std::string_view key, const std::string& fallback) const;
  /// The one of these keys that must be there.
  Entry one_of(const Options& keys) const;
  /// Of a map whose keys the user picks.
  std::vector<Entry> members() const;
  /// Of a list; a single value counts as a list of one.
  std::vector<Entry> items() const;

  std::string text() const;
  /// Its place among the options.
  int choice(const Options& options) const;
  bool flag() const { return choice({"false", "true"}) == 1; }
  Index integer(Index lowest, Index highest) const;
  /// Reads "100 steps" for the noun "step"; nothing if the text does not end in the noun.
  std::optional<Index> count_of(const std::string& noun, Index highest) const;
  /// In SI units.
  double number(Dimension dimension) const;
  double positive(Dimension dimension) const;
  double not_negative(Dimension dimension) const;
  /// A plain number.
  double between(double lowest, double highest) const;
  Vec3 vector(Dimension dimension) const;
  Triple<Entry> components() const;
  /// A plain vector that is not zero.
  Vec3 direction() const;

  /// What `t` means in a formula.
  enum class Time : std::uint8_t { running, start };
  /// A number or a formula.
  Profile profile(Dimension dimension, Time time) const;
  Triple<Profile> vector_profile(Dimension dimension, Time time) const;

  /// Absolute, and left so in the tree. A path in the case counts from `folder`.
  std::filesystem::path file(const std::filesystem::path& folder) const;

  /// Notes what the value stands for, which a resumed run compares in place of its text.
  void means(const std::string& meaning) const { node_->meaning = meaning; }

 private:
  Entry child(Node& node, std::string_view name) const;
  void require_map() const;

  Node* node_;
  std::string path_;
};

/// "Did you mean `velocity`?", or else a list of the options.
std::string suggest(std::string_view word, const Options& options);

}  // namespace lbm
