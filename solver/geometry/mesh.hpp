#pragma once

#include <optional>
#include <vector>

#include "solver/vec3.hpp"

namespace lbm {

using Triangle = Triple<Vec3>;

/// Triangles in any order and with any winding.
struct Mesh {
  std::vector<Vec3> vertices;
  std::vector<Triple<int>> faces;

  Triangle triangle(const Triple<int>& face) const {
    return {vertices[face[0]], vertices[face[1]], vertices[face[2]]};
  }

  Bounds bounds() const;
  void scale(const Vec3& factors);
  /// Anticlockwise as seen from the tip of `axis`; the angle is in radians.
  void rotate(const Vec3& axis, double angle, const Vec3& about);
  void translate(const Vec3& shift);
};

/// The t at which `origin + t direction` meets the triangle, its rim included.
std::optional<double> intersect(const Triangle& triangle, const Vec3& origin, const Vec3& direction);

}  // namespace lbm
