#include "solver/surfaces/shapes.hpp"

#include <numbers>

namespace lbm {
namespace {

/// A point of a profile that is turned about an axis.
struct Station {
  double height;
  double radius;
};

/// A multiple of eight, so that the polygon has the symmetries of the grid.
int segments_round(double radius, double tolerance, int most) {
  const double needed = std::numbers::pi * std::sqrt(radius / (2 * tolerance));
  return round_up(static_cast<int>(std::clamp(needed, 16.0, static_cast<double>(most))), 8);
}

Mesh revolve(const std::vector<Station>& profile, const Vec3& base, const Vec3& axis, int segments) {
  const Vec3 first = perpendicular_to(axis);
  const Vec3 second = cross(axis, first);
  Mesh mesh;
  for (const Station& station : profile) {
    for (int i = 0; i < segments; ++i) {
      const double angle = 2 * std::numbers::pi * i / segments;
      mesh.vertices.push_back(base + station.height * axis +
                              station.radius * (std::cos(angle) * first + std::sin(angle) * second));
    }
  }
  for (int ring = 0; ring + 1 < std::ssize(profile); ++ring) {
    for (int i = 0; i < segments; ++i) {
      const int here = ring * segments + i;
      const int next = ring * segments + (i + 1) % segments;
      if (profile[ring].radius > 0) mesh.faces.push_back({here, next, next + segments});
      if (profile[ring + 1].radius > 0) mesh.faces.push_back({here, next + segments, here + segments});
    }
  }
  return mesh;
}

}  // namespace

Mesh box_mesh(const Bounds& box) {
  Mesh mesh;
  for (int corner = 0; corner < 8; ++corner) {
    Vec3 vertex = box.min;
    for (int axis = 0; axis < 3; ++axis) {
      if ((corner >> axis & 1) != 0) vertex[axis] = box.max[axis];
    }
    mesh.vertices.push_back(vertex);
  }
  const Vec3 size = box.size();
  for (int axis = 0; axis < 3; ++axis) {
    const int b = (axis + 1) % 3;
    const int c = (axis + 2) % 3;
    if (size[b] == 0 || size[c] == 0) continue;
    for (int side = 0; side < (size[axis] > 0 ? 2 : 1); ++side) {
      const int corner = side << axis;
      const int across = corner + (1 << b) + (1 << c);
      mesh.faces.push_back({corner, corner + (1 << b), across});
      mesh.faces.push_back({corner, across, corner + (1 << c)});
    }
  }
  return mesh;
}

Mesh sphere_mesh(const Vec3& centre, double radius, double tolerance) {
  // A facet sags along both of its sides.
  const int segments = segments_round(radius, tolerance / 2, 1024);
  std::vector<Station> profile;
  for (int i = 0; i <= segments / 2; ++i) {
    const double angle = 2 * std::numbers::pi * i / segments;
    profile.push_back({-radius * std::cos(angle), 2 * i == segments ? 0 : radius * std::sin(angle)});
  }
  return revolve(profile, centre, {0, 0, 1}, segments);
}

Mesh cylinder_mesh(const Vec3& from, const Vec3& to, double radius, double inner_radius, double tolerance) {
  const double height = length(to - from);
  std::vector<Station> profile{{0, inner_radius}, {0, radius}, {height, radius}, {height, inner_radius}};
  if (inner_radius > 0) profile.push_back(profile.front());
  return revolve(profile, from, normalized(to - from), segments_round(radius, tolerance, 8192));
}

}  // namespace lbm
