#include "solver/geometry/sharp_edges.hpp"

namespace lbm {

bool is_near_sharp_edge(const Domain& domain, const std::vector<Surface>& surfaces, const Vec3& point,
                        const Vec3& normal, double height, double reach) {
  const auto is_clear = [&](const Vec3& from, const Vec3& way) {
    bool clear = domain.bounds().contains(from + way);
    for (const Surface& surface : surfaces) {
      if (clear) surface.for_crossings(from, way, 1, [&](int /*face*/, double /*t*/) { clear = false; });
    }
    return clear;
  };
  const Vec3 first = perpendicular_to(normal);
  const Vec3 second = cross(normal, first);
  for (const Vec3& way : {first, second}) {
    for (const double along : {-reach, reach}) {
      if (is_clear(point + along * way, -(height + reach) * normal) && is_clear(point, along * way))
        return true;
    }
  }
  return false;
}

}  // namespace lbm
