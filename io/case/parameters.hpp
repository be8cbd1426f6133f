#pragma once

#include <map>
#include <string>

#include "io/text/quantity.hpp"

namespace lbm {

/// Names that stand for numbers or formulas in the other values of a case.
class Parameters {
 public:
  /// Its text may use those that came before. Throws an InputError that says what is wrong with either.
  void add(const std::string& name, const std::string& text);

  /// As split_unit. A name that stands alone is its parameter, unit and all; in a formula it is that in SI
  /// units.
  Quantity quantity_of(const std::string& text, Dimension dimension) const;
  /// For a formula that has no unit.
  std::string expanded(const std::string& text) const { return expand(text).text; }

 private:
  struct Parameter {
    std::string whole, in_si;
    bool has_unit;
  };
  struct Expanded {
    std::string text;
    /// Whether a parameter with a unit went into it.
    bool is_in_si = false;
  };

  Expanded expand(const std::string& text) const;
  /// Its own unit, if it has one.
  static std::optional<Quantity> split(const Expanded& formula);

  std::map<std::string, Parameter, std::less<>> all_;
};

}  // namespace lbm
