#pragma once

#include "solver/geometry/surface.hpp"
#include "solver/setup.hpp"

namespace lbm {

/// Whether the wall under a point of the air ends within `reach` of it, or falls away by more than that. It
/// looks along rays, so neither the triangles' sizes matter, nor which parts make up the wall.
bool is_near_sharp_edge(const Domain& domain, const std::vector<Surface>& surfaces, const Vec3& point,
                        const Vec3& normal, double height, double reach);

}  // namespace lbm
