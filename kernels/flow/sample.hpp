#pragma once

#include "kernels/base/number.hpp"

namespace lbm {

/// The air in one place.
struct Sample {
  double pressure;
  Triple<double> velocity;
};

}  // namespace lbm
