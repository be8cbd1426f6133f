// Times and places at which formulas are tried before a run.
#pragma once

#include "solver/geometry/voxels.hpp"

namespace lbm {

/// Both ends, and times between them that no period lines up with.
std::vector<double> times_up_to(double horizon, int count);

/// The centres of the block's own air cells in a grid of at most 64 cells a side.
std::vector<Vec3> some_air_points(const Setup& setup, const Voxels& voxels);

/// Collective. Of a profile's finite values at the ranks' points, from time 0 to `horizon`.
Range range_of(const Profile& profile, std::span<const Vec3> points, double horizon, const Ranks& ranks);

}  // namespace lbm
