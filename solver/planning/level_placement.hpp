#pragma once

#include "solver/device/device.hpp"
#include "solver/geometry/voxels.hpp"

namespace lbm {

/// Collective. Turns the setup's refinements into its covered cells. Throws a SetupError
/// for one that misses the domain, and a ResourceError, quickly, for levels that are far beyond the memory of
/// the ranks' devices.
void place_levels(Setup& setup, const Geometry& resting, const Device& device, const Ranks& ranks);

/// Throws a ResourceError.
[[noreturn]] void refuse_count(double cells, const std::string& what);

/// Roughly and at once: the cells that the refinements will add.
double rough_refined_cells(const Setup& setup);

}  // namespace lbm
