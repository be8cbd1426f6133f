#pragma once

#include "solver/geometry/voxels.hpp"

namespace lbm {

/// The cells of a box of the block that lie within a cell of some bounds. Across a periodic face, a ghost
/// lies where its owner does.
std::vector<Cell> cells_near(const Domain& domain, const Block& block, const Box& box, const Bounds& bounds);

/// The block's own air cells whose centres lie in a shape, or within `reach` cells of its surface.
std::vector<Cell> air_cells_in(const Domain& domain, const Voxels& voxels, const Surface& shape,
                               double reach);

/// The reach that finds the cells of a shape: half a cell if it has no inside.
inline double usual_reach(const Surface& shape) { return shape.volume() > 0 ? 1e-6 : 0.5 + 1e-6; }

}  // namespace lbm
