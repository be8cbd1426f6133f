#pragma once

#include <map>
#include <string>

#include "io/case/rule.hpp"

namespace lbm {

/// Names that stand for numbers or formulas in the other values of a case.
class Parameters {
 public:
  /// Its text may use those that came before. Throws an InputError that says what is wrong with either.
  void add(const std::string& name, const std::string& text);

  /// As split_unit. A name that stands alone is its parameter, unit and all; in a formula it is that in SI
  /// units.
  Quantity quantity_of(const std::string& text, Dimension dimension) const;
  /// For a formula that has no unit, and in which some names have a meaning of their own.
  std::string expanded(const std::string& text, const Options& taken) const {
    return expand(text, taken).text;
  }

 private:
  struct Expanded {
    std::string text;
    /// Whether a parameter with a unit went into it.
    bool is_in_si = false;
    bool has_sum = false;
  };
  struct Parameter {
    Expanded whole;
    std::string in_si;
    bool has_unit;
    /// Whether that has a zero of its own, so that a difference would come out wrong.
    bool has_offset;
  };

  Expanded expand(const std::string& text, const Options& taken = {}) const;
  /// Its own unit, if it has one.
  static std::optional<Quantity> split(const Expanded& formula);

  std::map<std::string, Parameter, std::less<>> all_;
};

}  // namespace lbm
