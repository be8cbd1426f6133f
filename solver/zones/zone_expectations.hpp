#pragma once

#include "solver/expectations.hpp"

namespace lbm {

/// Adds the speed and the pressure that fans will drive, and that porous media will take at the set flows.
/// `set_flow` is the most that the boundaries bring or draw.
void expect_zones(const Setup& setup, const Forcing& forcing, double set_flow, double horizon,
                  Expectations& expected);

}  // namespace lbm
