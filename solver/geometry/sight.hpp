#pragma once

#include "kernels/tasks/probe_tasks.hpp"
#include "solver/geometry/surface.hpp"
#include "solver/setup.hpp"

namespace lbm {

/// A point within this many cells of a surface is on it. CAD files put facets about that far off.
inline constexpr double on_surface = 0.05;

/// The cells round a point that `is_air` accepts and that no part hides from it, with trilinear weights that
/// sum to one. A point on a wall sees the air side; one over `slack` cells inside a solid sees nothing.
/// The block must own the nearest cell.
std::vector<Neighbour> visible_neighbours(const Domain& domain, const Block& block,
                                          const std::vector<Surface>& surfaces, const Vec3& point,
                                          const std::function<bool(const Cell&)>& is_air,
                                          double slack = on_surface);

}  // namespace lbm
