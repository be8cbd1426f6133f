#include "solver/geometry/rays.hpp"

#include <algorithm>

namespace lbm {
namespace {

/// A ray, as it goes on inside the domain.
struct FoldedRay {
  Vec3 point, way;
  /// -1 along the axes on which it has been mirrored.
  Vec3 signs{1, 1, 1};

  /// Returns the axis of a closed face that the point lies beyond, if there is one.
  std::optional<int> fold(const Grid& whole, const Bounds& bounds) {
    for (int axis = 0; axis < 3; ++axis) {
      while (point[axis] < bounds.min[axis] || point[axis] > bounds.max[axis]) {
        const int sign = point[axis] > bounds.max[axis] ? 1 : -1;
        const Side side = whole.sides[face_of(axis, sign)];
        if (side == Side::closed) return axis;
        const double near = (sign > 0 ? bounds.max : bounds.min)[axis];
        const double far = (sign > 0 ? bounds.min : bounds.max)[axis];
        point[axis] = side == Side::mirror ? 2 * near - point[axis] : far + (point[axis] - near);
        if (side != Side::mirror) continue;
        way[axis] = -way[axis];
        signs[axis] = -signs[axis];
      }
    }
    return std::nullopt;
  }

  double share_inside(const Bounds& bounds) const {
    double share = 1;
    for (int axis = 0; axis < 3; ++axis) {
      if (way[axis] != 0)
        share = std::min(share, ((way[axis] > 0 ? bounds.max : bounds.min)[axis] - point[axis]) / way[axis]);
    }
    return share;
  }

  Vec3 unfolded(const Vec3& normal) const {
    return (dot(normal, way) > 0 ? -1 : 1) *
           Vec3{signs[0] * normal[0], signs[1] * normal[1], signs[2] * normal[2]};
  }
};

}  // namespace

std::optional<MetWall> cast_ray(const Voxels& voxels, Vec3 from, Vec3 way) {
  // The legs reach past the faces at both ends, so as to meet a part that lies in one.
  constexpr double past_the_face = 1e-4;
  const Bounds bounds = voxels.block.lattice.bounds();
  FoldedRay ray{from, way};
  for (double done = 0;;) {
    if (const std::optional<int> axis = ray.fold(voxels.block.whole, bounds))
      return MetWall{done, ray.unfolded(link_vector(along(*axis, 1)))};
    if (done >= 1) return std::nullopt;
    const double leg = std::min(1 - done, ray.share_inside(bounds) + past_the_face);
    const double back = done > 0 ? 2 * past_the_face : 0;
    if (const auto wall = voxels.geometry->first_wall(ray.point - back * ray.way, ray.way, back + leg))
      return MetWall{done - back + wall->share, ray.unfolded(wall->normal)};
    ray.point = ray.point + leg * ray.way;
    done = leg < 1 - done ? done + leg : 1;
  }
}

}  // namespace lbm
