#include "solver/surfaces/mesh.hpp"

#include <set>

namespace lbm {

std::vector<std::string> Mesh::all_solid_names() const {
  std::set<std::string> all;
  for (const std::vector<std::string>& names : solid_names) all.insert(names.begin(), names.end());
  all.erase("");
  return {all.begin(), all.end()};
}

Bounds Mesh::bounds() const {
  Bounds bounds;
  for (const Vec3& vertex : vertices) bounds.take_in(vertex);
  return bounds;
}

void Mesh::scale(const Vec3& factors) {
  for (Vec3& vertex : vertices) {
    for (int axis = 0; axis < 3; ++axis) vertex[axis] *= factors[axis];
  }
}

void Mesh::rotate(const Vec3& axis, double angle, const Vec3& about) {
  const Vec3 unit = normalized(axis);
  for (Vec3& vertex : vertices) vertex = about + turned_about(unit, angle, vertex - about);
}

void Mesh::translate(const Vec3& shift) {
  for (Vec3& vertex : vertices) vertex = vertex + shift;
}

Vec3 nearest_on(const Triangle& triangle, const Vec3& point) {
  const Vec3 normal = area_vector(triangle);
  Vec3 on_rim = triangle[0];
  bool is_over_it = length(normal) > 0;
  for (int i = 0; i < 3; ++i) {
    const Vec3 edge = triangle[(i + 1) % 3] - triangle[i];
    const Vec3 arm = point - triangle[i];
    const double t = nearest_share(edge, arm);
    if (const Vec3 miss = arm - t * edge; dot(miss, miss) < dot(point - on_rim, point - on_rim))
      on_rim = point - miss;
    is_over_it = is_over_it && dot(cross(edge, arm), normal) >= 0;
  }
  return is_over_it ? point - dot(point - triangle[0], normal) / dot(normal, normal) * normal : on_rim;
}

std::optional<double> intersect(const Triangle& triangle, const Vec3& origin, const Vec3& direction) {
  const Vec3 a = triangle[0] - origin;
  const Vec3 b = triangle[1] - origin;
  const Vec3 c = triangle[2] - origin;
  // Two triangles get exactly opposite values for the edge that they share, so no ray slips between them.
  const Vec3 weights{dot(direction, cross(b, c)), dot(direction, cross(c, a)), dot(direction, cross(a, b))};
  const auto [lowest, highest] = std::minmax({weights[0], weights[1], weights[2]});
  const double total = weights[0] + weights[1] + weights[2];
  if ((lowest < 0 && highest > 0) || total == 0) return std::nullopt;
  return dot(weights[0] * a + weights[1] * b + weights[2] * c, direction) /
         (total * dot(direction, direction));
}

}  // namespace lbm
