#pragma once

#include "solver/surfaces/surface.hpp"

namespace lbm {

struct SurfacePoint {
  int part, face;
  Vec3 point;
  double distance;
};

/// The surfaces of all parts, searched in a time that hardly grows with their number.
class SurfaceSet {
 public:
  explicit SurfaceSet(std::vector<Surface> surfaces);

  int count() const { return static_cast<int>(surfaces_.size()); }
  const Surface& operator[](int part) const { return surfaces_[part]; }

  /// The parts whose bounds hold a point, in rising order.
  std::vector<int> parts_round(const Vec3& point) const;
  /// False only if no triangle reaches into the box.
  bool may_touch(const Bounds& box) const;
  /// As Surface::for_crossings, with `visit(part, face, t)`.
  void for_crossings(const Vec3& origin, const Vec3& direction, double reach,
                     const std::function<void(int, int, double)>& visit) const;
  /// The nearest point within `reach` that `counts`.
  std::optional<SurfacePoint> nearest(const Vec3& point, double reach,
                                      const std::function<bool(const SurfacePoint&)>& counts) const;

 private:
  /// Calls `visit(part, face)` for at least the triangles whose bounds `may_hold` accepts.
  template <class Test, class Visit>
  void search(const Test& may_hold, const Visit& visit) const {
    tree_.search(may_hold, [&](int part) {
      surfaces_[part].tree().search(may_hold, [&](int face) { visit(part, face); });
    });
  }

  std::vector<Surface> surfaces_;
  Bvh tree_;
};

}  // namespace lbm
