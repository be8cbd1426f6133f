#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "solver/base/vec3.hpp"

namespace lbm {

/// An expression in x, y, z and t; or in values that have names of their own.
class Formula {
 public:
  /// Throws an InputError that says what is wrong with the text.
  explicit Formula(std::string text, int value_count = 0);
  /// What stands in such a text for one of those values.
  static std::string name_of_value(int number) { return "value_" + std::to_string(number); }

  bool varies_in_space() const { return varies_in_space_; }
  bool varies_in_time() const { return varies_in_time_; }

  /// Those that stand in its text.
  std::vector<double> numbers() const;

  /// Any number of threads may call this at once.
  std::vector<double> at(std::span<const Vec3> points, double time, std::span<const double> named = {}) const;
  std::vector<double> at_times(std::span<const double> times) const;
  double of_values(std::span<const double> values, double time) const;

 private:
  std::string text_;
  std::optional<double> constant_;
  bool varies_in_space_ = false;
  bool varies_in_time_ = false;
};

}  // namespace lbm
