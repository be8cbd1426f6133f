#pragma once

#include "solver/geometry/voxels.hpp"

namespace lbm {

/// A sentence to append to a message, if a part from a file is smaller than a cell or far larger than the
/// domain.
std::string doubt_about_unit(const Part& part, const Domain& domain, double most_domains = 5);

/// Collective. A sentence to append to a message, if any of the parts that the ranks name comes from a file
/// and is not closed.
std::string doubt_about_holes(const Setup& setup, const Voxels& voxels, const std::set<Index>& parts);

/// Collective. Tells each part's size and defects and what was done about them, and warns of parts that touch
/// no air, of sealed pockets and of narrow gaps.
void report_geometry(const Setup& setup, const VoxelLevels& levels, Diagnostics& diagnostics);

}  // namespace lbm
