#include "solver/geometry/sharp_edges.hpp"

#include <algorithm>

namespace lbm {
namespace {

/// Follows straight lines through the domain, and on through its periodic and slip faces.
class Tracer {
 public:
  explicit Tracer(const Voxels& voxels) : bounds_(voxels.block.lattice.bounds()), voxels_(voxels) {}

  /// Whether the line meets neither a part nor a closed face.
  bool is_clear(Vec3 from, Vec3 way) const {
    if (Vec3 end = from + way, last_way = way; !bring_inside(end, last_way)) return false;
    // The legs reach past the faces at both ends, so as to meet a part that lies in one.
    constexpr double past_the_face = 1e-4;
    for (double left = 1; left > 0;) {
      if (!bring_inside(from, way)) return false;
      const double leg = std::min(left, share_inside(from, way) + past_the_face);
      const double back = left < 1 ? 2 * past_the_face : 0;
      if (voxels_.geometry->first_wall(from - back * way, way, back + leg)) return false;
      from = from + leg * way;
      left -= leg;
    }
    return true;
  }

 private:
  /// False if the point lies beyond a closed face.
  bool bring_inside(Vec3& point, Vec3& way) const {
    for (int axis = 0; axis < 3; ++axis) {
      while (point[axis] < bounds_.min[axis] || point[axis] > bounds_.max[axis]) {
        const int sign = point[axis] > bounds_.max[axis] ? 1 : -1;
        const Side side = voxels_.block.whole.sides[face_of(axis, sign)];
        if (side == Side::closed) return false;
        const double beyond = point[axis] - face_at(axis, sign);
        point[axis] = side == Side::mirror ? face_at(axis, sign) - beyond : face_at(axis, -sign) + beyond;
        if (side == Side::mirror) way[axis] = -way[axis];
      }
    }
    return true;
  }

  double share_inside(const Vec3& from, const Vec3& way) const {
    double share = 1;
    for (int axis = 0; axis < 3; ++axis) {
      if (way[axis] != 0) share = std::min(share, (face_at(axis, way[axis]) - from[axis]) / way[axis]);
    }
    return share;
  }

  double face_at(int axis, double sign) const { return (sign > 0 ? bounds_.max : bounds_.min)[axis]; }

  Bounds bounds_;
  const Voxels& voxels_;
};

}  // namespace

bool is_at_sharp_edge(const Voxels& voxels, const Cell& cell, Directions cut, const WallPlane& wall) {
  // Links pass less deep behind a ball of four cells' radius. At a wall on the grid, a half would be a tie.
  constexpr double deepest = 0.45;
  for (int i = 0; i < direction_count; ++i) {
    if (!contains(cut, i) && -dot(link_vector(i), wall.normal) > std::max(wall.height, 0.0) + deepest)
      return true;
  }
  return std::ranges::any_of(voxels.cuts.at(voxels.block.grid.offset(cell)), &Cut::leads_round_edge);
}

bool is_near_sharp_edge(const Voxels& voxels, const Cell& cell, const WallPlane& wall, double reach) {
  const Tracer tracer(voxels);
  const Vec3 centre = voxels.block.centre(cell);
  const Vec3 down = -(wall.height + reach) * voxels.block.lattice.cell_size * wall.normal;
  const Vec3 first = perpendicular_to(wall.normal);
  for (const Vec3& way : {first, cross(wall.normal, first)}) {
    for (const double along : {-reach, reach}) {
      const Vec3 aside = along * voxels.block.lattice.cell_size * way;
      if (tracer.is_clear(centre + aside, down) && tracer.is_clear(centre, aside)) return true;
    }
  }
  return false;
}

}  // namespace lbm
