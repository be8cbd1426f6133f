#include "solver/surfaces/surface_set.hpp"

namespace lbm {

SurfaceSet::SurfaceSet(std::vector<Surface> surfaces)
    : surfaces_(std::move(surfaces)), tree_(count(), [&](int part) { return surfaces_[part].bounds(); }) {}

std::vector<int> SurfaceSet::parts_round(const Vec3& point) const {
  std::vector<int> parts;
  const auto holds = [&](const Bounds& box) { return box.contains(point); };
  tree_.search(holds, [&](int part) {
    if (holds(surfaces_[part].bounds())) parts.push_back(part);
  });
  std::sort(parts.begin(), parts.end());
  return parts;
}

bool SurfaceSet::may_touch(const Bounds& box) const {
  bool touches = false;
  search([&](const Bounds& bounds) { return !touches && bounds.overlaps(box); },
         [&](int part, int face) {
           touches = touches || bounds_of(surfaces_[part].mesh().triangle(face)).overlaps(box);
         });
  return touches;
}

void SurfaceSet::for_crossings(const Vec3& origin, const Vec3& direction, double reach,
                               const std::function<void(int, int, double)>& visit) const {
  tree_.search([&](const Bounds& box) { return meets_ray(box, origin, direction, reach); },
               [&](int part) {
                 surfaces_[part].for_crossings(origin, direction, reach,
                                               [&](int face, double t) { visit(part, face, t); });
               });
}

std::optional<SurfacePoint> SurfaceSet::nearest(
    const Vec3& point, double reach, const std::function<bool(const SurfacePoint&)>& counts) const {
  std::optional<SurfacePoint> best;
  search([&](const Bounds& box) { return length(box.nearest_to(point) - point) <= reach; },
         [&](int part, int face) {
           const Vec3 foot = nearest_on(surfaces_[part].mesh().triangle(face), point);
           const SurfacePoint found{part, face, foot, length(foot - point)};
           if (found.distance >= reach || !counts(found)) return;
           best = found;
           reach = found.distance;
         });
  return best;
}

}  // namespace lbm
