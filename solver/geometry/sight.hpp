#pragma once

#include "kernels/grid/point_stencil.hpp"
#include "solver/grid/block.hpp"
#include "solver/surfaces/surface_set.hpp"

namespace lbm {

/// A point within this many cells of a surface is on it. CAD files put facets about that far off.
inline constexpr double on_surface = 0.05;

/// The cells round a point that `is_air` accepts and that no part hides from it.
/// A point on a wall sees the air side; one over `slack` cells inside a solid sees nothing.
/// The block must own the nearest cell.
PointStencil visible_neighbours(const Block& block, const SurfaceSet& surfaces, const Vec3& anywhere,
                                const std::function<bool(const Cell&)>& is_air, double slack = on_surface);

}  // namespace lbm
