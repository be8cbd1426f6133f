#pragma once

#include <cmath>

#include "solver/base/state_values.hpp"

namespace lbm {

/// How often a signal has gone from one side of its mean to the other. Ripples of under half its standard
/// deviation do not count.
struct SwingCount {
  double samples = 0, mean = 0, squares = 0;
  /// One above the mean, and minus one below.
  double side = 0;
  double crossings = 0;

  static StateMembers<SwingCount> members() {
    return {{{"samples", &SwingCount::samples},
             {"mean", &SwingCount::mean},
             {"squares", &SwingCount::squares},
             {"side", &SwingCount::side},
             {"crossings", &SwingCount::crossings}}};
  }

  void add(double value) {
    const double excess = value - mean;
    mean += excess / ++samples;
    squares += excess * (value - mean);
    if (4 * excess * excess <= squares / samples || excess * side > 0) return;
    side = std::copysign(1.0, excess);
    ++crossings;
  }
};

}  // namespace lbm
