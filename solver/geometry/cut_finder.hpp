#pragma once

#include "solver/geometry/cuts.hpp"
#include "solver/geometry/mesh.hpp"

namespace lbm {

/// A link that passes a surface within this many cells is cut. That closes cracks, covers the rounding of
/// single-precision files, and treats both sides of a body alike where it is aligned with the grid.
inline constexpr double touching_distance = 1e-4;

/// Every link that a mesh, in lattice coordinates, cuts or touches inside the domain. A cell whose centre
/// lies on the mesh has all its links cut.
std::vector<Cut> find_cuts(const Grid& grid, const Mesh& mesh, int part);

}  // namespace lbm
