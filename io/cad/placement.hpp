#pragma once

#include "solver/base/vec3.hpp"

namespace lbm {

/// An affine map from a part's coordinates to those of its assembly.
struct Placement {
  /// What becomes of the part's axes, and of its origin.
  Triple<Vec3> axes{Vec3{1, 0, 0}, Vec3{0, 1, 0}, Vec3{0, 0, 1}};
  Vec3 origin{};

  Vec3 of_vector(const Vec3& v) const { return v[0] * axes[0] + v[1] * axes[1] + v[2] * axes[2]; }
  Vec3 of_point(const Vec3& point) const { return origin + of_vector(point); }
  Placement after(const Placement& inner) const {
    return {{of_vector(inner.axes[0]), of_vector(inner.axes[1]), of_vector(inner.axes[2])},
            of_point(inner.origin)};
  }
};

}  // namespace lbm
