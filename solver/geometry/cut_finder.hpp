#pragma once

#include "solver/geometry/cuts.hpp"
#include "solver/grid/block.hpp"
#include "solver/surfaces/mesh.hpp"

namespace lbm {

/// A link that passes a surface within this many cells is cut. That closes cracks, covers the rounding of
/// single-precision files, and treats both sides of a body alike where it is aligned with the grid.
inline constexpr double touching_distance = 1e-4;

/// A surface within this many cells of a face of the domain, or of a patch's shape, is flush with it.
inline constexpr double flush_distance = 1e-3;

/// Every link of some of a block's cells that some triangles of a mesh cut or touch inside the domain.
/// The mesh is in the whole grid's lattice coordinates, so that all ranks find the same. A cell whose centre
/// lies on the mesh has all its links cut.
std::vector<Cut> find_cuts(const Block& block, const CellRuns& cells, const Mesh& mesh,
                           const std::vector<int>& triangles, int part);

}  // namespace lbm
