// Times and places at which formulas are tried before a run.
#pragma once

#include "solver/geometry/voxels.hpp"

namespace lbm {

/// Both ends, and times between them that no period lines up with; and those at and between some marks.
std::vector<double> times_up_to(double horizon, int count, std::vector<double> marks = {});

/// A Kronecker sequence, which fills a box evenly and lines up with no grid.
Vec3 even_point_in(const Bounds& box, Index number);

/// The centres of the rank's own air cells in a grid of at most 64 cells a side, over each level.
std::vector<Vec3> some_air_points(const Setup& setup, const VoxelLevels& levels);

/// Collective. Of a profile's finite values at the ranks' points, from time 0 to `horizon`.
Range range_of(const Profile& profile, std::span<const Vec3> points, double horizon, const Ranks& ranks);

/// Collective. Of a scalar at the start.
Range initial_range(const Setup& setup, const VoxelLevels& levels, int scalar);

}  // namespace lbm
