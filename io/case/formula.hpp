#pragma once

#include <span>
#include <string>
#include <vector>

#include "solver/vec3.hpp"

namespace lbm {

/// An expression in x, y, z and t.
class Formula {
 public:
  /// Throws an InputError that says what is wrong with the text.
  explicit Formula(std::string text);

  bool varies_in_space() const { return varies_in_space_; }
  bool varies_in_time() const { return varies_in_time_; }

  /// Any number of threads may call this at once.
  std::vector<double> at(std::span<const Vec3> points, double time) const;
  std::vector<double> at_times(std::span<const double> times) const;

 private:
  std::string text_;
  bool varies_in_space_ = false;
  bool varies_in_time_ = false;
};

}  // namespace lbm
