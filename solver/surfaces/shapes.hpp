// The built-in shapes, as meshes that stay within `tolerance` of the true surface and keep its symmetries.
#pragma once

#include "solver/surfaces/mesh.hpp"

namespace lbm {

/// With no thickness on one axis it is a sheet.
Mesh box_mesh(const Bounds& box);

Mesh sphere_mesh(const Vec3& centre, double radius, double tolerance);

/// A tube if `inner_radius` is above zero; a flat ring or disc needs a direction, so `from` and `to` differ.
Mesh cylinder_mesh(const Vec3& from, const Vec3& to, double radius, double inner_radius, double tolerance);

}  // namespace lbm
