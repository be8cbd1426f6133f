#pragma once

#include <vector>

#include "solver/geometry/voxels.hpp"

namespace lbm {

/// For each level but the finest, the cells that are to be covered.
using Tags = std::vector<CellSet>;

/// Adds cells that are to be covered by a level.
void add_tags(Tags& tags, int level, const CellSet& cells);

/// Collective. Gives Setup::covered_cells: the tags, with the levels between them, without narrow gaps, clear
/// of walls that run along them, and with each fan, filter or thin porous zone wholly in one level.
std::vector<CellSet> nest_levels(const Setup& setup, const Geometry& geometry, Tags tags, const Ranks& ranks);

}  // namespace lbm
