#pragma once

#include "solver/device/device.hpp"
#include "solver/geometry/voxels.hpp"

namespace lbm {

/// What a cell's cut links cost, and its ports, in updates of ordinary cells.
inline constexpr Index wall_cost = 10;
inline constexpr Index border_cost = 5;

/// Collective. The geometry on blocks of about equal work, or on those that the setup names. All levels are
/// cut by the same planes.
VoxelLevels voxelize_evenly(const Setup& setup, const std::shared_ptr<const Geometry>& geometry,
                            const Ranks& ranks, Diagnostics& diagnostics);

/// From the geometry on one rank: how many times the mean the largest box of so many such blocks would be.
double largest_box_ratio(const VoxelLevels& levels, const Triple<int>& blocks);

/// Collective. Chooses the levels and those blocks, for whoever must know them before there is a plan.
void fix_blocks(Setup& setup, const Device& device, const Ranks& ranks);

}  // namespace lbm
