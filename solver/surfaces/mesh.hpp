#pragma once

#include <optional>
#include <string>
#include <vector>

#include "solver/base/vec3.hpp"

namespace lbm {

using Triangle = Triple<Vec3>;

/// Triangles in any order and with any winding.
struct Mesh {
  std::vector<Vec3> vertices;
  std::vector<Triple<int>> faces;

  /// For each face its named solid, unless this is empty; and for each of those, the names that it goes by.
  std::vector<int> solids;
  std::vector<std::vector<std::string>> solid_names;
  static constexpr int no_solid = -1;

  Triangle triangle(int face) const {
    return {vertices[faces[face][0]], vertices[faces[face][1]], vertices[faces[face][2]]};
  }
  int solid_of(int face) const { return solids.empty() ? no_solid : solids[face]; }
  /// Each once, in order.
  std::vector<std::string> all_solid_names() const;
  Bounds bounds() const;
  void scale(const Vec3& factors);
  /// Anticlockwise as seen from the tip of `axis`; the angle is in radians.
  void rotate(const Vec3& axis, double angle, const Vec3& about);
  void translate(const Vec3& shift);
};

/// Along the normal, and as long as the area is large.
inline Vec3 area_vector(const Triangle& t) { return 0.5 * cross(t[1] - t[0], t[2] - t[0]); }
inline Vec3 centroid(const Triangle& t) { return t[0] + (1.0 / 3) * ((t[1] - t[0]) + (t[2] - t[0])); }
inline Bounds bounds_of(const Triangle& triangle) {
  Bounds bounds;
  for (const Vec3& corner : triangle) bounds.take_in(corner);
  return bounds;
}

Vec3 nearest_on(const Triangle& triangle, const Vec3& point);
inline double distance_to(const Triangle& triangle, const Vec3& point) {
  return length(point - nearest_on(triangle, point));
}

/// The t at which `origin + t direction` meets the triangle, its rim included.
std::optional<double> intersect(const Triangle& triangle, const Vec3& origin, const Vec3& direction);

}  // namespace lbm
