#pragma once

#include <map>
#include <optional>
#include <vector>

#include "io/case/document.hpp"
#include "io/case/parameters.hpp"
#include "io/case/suggestion.hpp"
#include "solver/setup/setup.hpp"

namespace lbm {

/// What all entries of one case share.
struct CaseContext {
  /// Its paths count from here.
  std::filesystem::path folder;
  Mistakes mistakes;
  /// By their YAML, which is slow to parse for each of many parts.
  std::map<std::string, Node> defaults;
  /// Null if there are none.
  std::shared_ptr<const ControlOutputs> controls;
  Parameters parameters;
};

/// A place in a case, to be read by its rule. Whatever does not fit throws an InputError with file, line, key
/// and remedy. Defaults are written into the tree as they are used, so that it ends up complete.
class Entry {
 public:
  /// All three must outlive this.
  Entry(Node& node, const Rule& rule, CaseContext& context, std::string path = "");

  const std::string& key() const { return node_->key; }
  const Node& node() const { return *node_; }
  bool is(std::string_view word) const { return node_->kind == Node::Kind::scalar && node_->text == word; }
  /// Neither a map nor a list.
  bool is_single() const { return node_->kind == Node::Kind::scalar; }
  /// In place of a list.
  bool names_file() const { return rule_->takes_file && node_->kind == Node::Kind::scalar; }
  [[noreturn]] void fail(const std::string& message) const;

  /// Holds this and all below it to the grammar, and notes every mistake. A misspelt key becomes the one that
  /// was meant, and other unknown keys are dropped. It comes before all other reading of a map.
  void inspect() const;
  /// These note a mistake and go on. The first returns whether there was none.
  bool attempt(const std::function<void()>& read) const { return context_->mistakes.attempt(read); }
  void for_each_member(const std::function<void(const Entry&)>& read) const;

  std::optional<Entry> find(std::string_view key) const;
  /// If the key is left out, its rule's default; or `fallback`, which is YAML.
  Entry at(std::string_view key) const;
  Entry at(std::string_view key, const std::string& fallback) const;
  /// The one of these keys, or of the rule's alternatives, that must be there.
  Entry one_of(const Options& keys) const;
  Entry alternative() const { return one_of(rule_->alternatives()); }
  /// Refuses all keys but these.
  void allow_only(const Options& keys) const;
  std::vector<Entry> members() const;
  /// Of a list. Where the rule takes a single value, that counts as a list of one.
  std::vector<Entry> items() const;

  std::string text() const;
  /// With the parameters in their places. It must not use one that is named as one of the `columns`.
  std::string formula(const Options& columns) const;
  /// Its place among the options, or among the rule's words.
  int choice(const Options& options) const;
  int choice() const { return choice(rule_->words); }
  bool flag() const { return choice() == 1; }
  Index integer() const;
  /// Of an interval such as "100 steps"; nothing if it is a time.
  std::optional<Index> steps() const;
  /// In SI units.
  double number() const { return profile().constant; }
  /// Of one whose rule leaves its dimension open.
  double number_of(Dimension dimension) const;
  Profile profile() const;
  /// At time 0.
  Vec3 vector() const;
  Triple<Profile> vector_profile() const;
  /// A vector that is not zero.
  Vec3 direction() const;
  /// Absolute, and left so in the tree.
  std::filesystem::path file() const;
  /// Notes what the value stands for, which a resumed run compares in place of its text.
  void means(const std::string& meaning) const { node_->meaning = meaning; }

 private:
  Entry child(Node& node, std::string_view name, const Rule& rule) const;
  void require_map() const;
  void inspect_keys() const;
  void check_range(double value) const;

  Node* node_;
  const Rule* rule_;
  CaseContext* context_;
  std::string path_;
};

}  // namespace lbm
