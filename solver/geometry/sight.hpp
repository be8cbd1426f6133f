#pragma once

#include "kernels/tasks/probe_tasks.hpp"
#include "solver/geometry/surface.hpp"
#include "solver/setup.hpp"

namespace lbm {

/// The cells round a point that `is_air` accepts and that no part hides from it, with trilinear weights that
/// sum to one. A point on a wall sees the air side; a point inside a solid sees nothing.
/// The block must own the nearest cell.
std::vector<Neighbour> visible_neighbours(const Domain& domain, const Block& block,
                                          const std::vector<Surface>& surfaces, const Vec3& point,
                                          const std::function<bool(const Cell&)>& is_air);

}  // namespace lbm
