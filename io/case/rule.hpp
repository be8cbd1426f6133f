// The terms in which the grammar of a case is written.
#pragma once

#include <limits>
#include <vector>

#include "io/text/quantity.hpp"

namespace lbm {

using Options = std::vector<std::string_view>;

/// What may stand at one place in a case. The reader holds a case to it, and the JSON Schema is made from it.
struct Rule {
  enum class Kind : std::uint8_t {
    map,       ///< the keys of `members`
    names,     ///< keys that the user picks, each holding the one member
    list,      ///< of the one member, or with `length` of each member in turn
    quantity,  ///< a number or a formula, and perhaps a unit
    count,     ///< a whole number
    interval,  ///< a time, or a number of steps
    text,
    word,  ///< nothing but one of `words`
    anything,
  };
  /// What a quantity's formula may depend on. At the start, `t` is zero.
  enum class Varies : std::uint8_t { never, in_time, in_space_at_start, in_space_and_time };
  static constexpr double unbounded = std::numeric_limits<double>::infinity();

  Kind kind;
  std::string_view key, help;
  /// These may stand in place of the value.
  Options words;
  /// YAML for the value of a key that is left out; empty if it has none.
  std::string fallback;
  bool is_required = false;
  /// A map needs exactly one of its members that have this set.
  bool is_alternative = false;

  Dimension dimension = Dimension::none;
  Varies varies = Varies::never;
  double lowest = -unbounded, highest = unbounded;
  bool excludes_lowest = false;

  std::vector<Rule> members;
  /// The map that holds in place of this one if its `type` is the variant's key.
  std::vector<Rule> variants;
  /// Of a list; zero for any.
  int length = 0;
  /// Whether a single item may stand for a list.
  bool takes_single = false;
  /// Whether the name of a CSV file may.
  bool takes_file = false;

  static Rule map(std::vector<Rule> keys);
  static Rule names(Rule each);
  static Rule list(Rule item);
  static Rule tuple(std::vector<Rule> items);
  static Rule triple(const Rule& item);
  static Rule quantity(Dimension of, Varies how = Varies::never);
  static Rule count(double from, double to);
  static Rule word(Options options);

  /// Each returns a changed copy.
  Rule as(std::string_view name, std::string_view meaning) const;
  Rule required() const;
  Rule alternative() const;
  Rule by_default(std::string yaml) const;
  Rule or_word(Options options) const;
  Rule or_single() const;
  Rule or_file() const;
  Rule positive() const;
  Rule between(double from, double to = unbounded) const;
  Rule with(const std::vector<Rule>& keys) const;

  /// For a key of a map, or the number of an item. Null if there is none.
  const Rule* member(std::string_view name) const;
  Options keys() const;
  Options alternatives() const;
};

/// Of a whole case.
const Rule& case_grammar();

}  // namespace lbm
