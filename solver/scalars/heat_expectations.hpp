#pragma once

#include "solver/expectations.hpp"
#include "solver/scalars/actions.hpp"

namespace lbm {

/// Collective. Of a scalar at the start.
Range initial_range(const Setup& setup, const Voxels& voxels, int scalar);

/// Collective. Adds the speed and the pressure that buoyancy will bring about.
void expect_buoyancy(const Setup& setup, const Forcing& forcing, double horizon, Expectations& expected);

}  // namespace lbm
