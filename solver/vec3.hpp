#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

#include "kernels/number.hpp"

namespace lbm {

using Vec3 = Triple<double>;

inline Vec3 operator+(const Vec3& a, const Vec3& b) { return {a[0] + b[0], a[1] + b[1], a[2] + b[2]}; }
inline Vec3 operator-(const Vec3& a, const Vec3& b) { return {a[0] - b[0], a[1] - b[1], a[2] - b[2]}; }
inline Vec3 operator*(double s, const Vec3& a) { return {s * a[0], s * a[1], s * a[2]}; }
inline double dot(const Vec3& a, const Vec3& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }
inline double length(const Vec3& a) { return std::sqrt(dot(a, a)); }
inline Vec3 normalized(const Vec3& a) { return (1 / length(a)) * a; }

inline Vec3 cross(const Vec3& a, const Vec3& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

inline Vec3 to_vec3(const Triple<int>& a) {
  return {static_cast<double>(a[0]), static_cast<double>(a[1]), static_cast<double>(a[2])};
}

/// A box along the axes; empty until it has taken in a point.
struct Bounds {
  static constexpr double far = std::numeric_limits<double>::infinity();

  Vec3 min{far, far, far};
  Vec3 max{-far, -far, -far};

  void take_in(const Vec3& point) {
    for (int axis = 0; axis < 3; ++axis) {
      min[axis] = std::min(min[axis], point[axis]);
      max[axis] = std::max(max[axis], point[axis]);
    }
  }

  Vec3 size() const { return max - min; }

  bool overlaps(const Bounds& other) const {
    for (int axis = 0; axis < 3; ++axis) {
      if (other.max[axis] < min[axis] || other.min[axis] > max[axis]) return false;
    }
    return true;
  }

  bool contains(const Vec3& point) const { return overlaps({point, point}); }
};

}  // namespace lbm
