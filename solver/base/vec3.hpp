#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "kernels/grid/directions.hpp"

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

/// Anticlockwise as seen from the tip of a unit vector.
inline Vec3 turned_about(const Vec3& axis, double angle, const Vec3& v) {
  return std::cos(angle) * v + std::sin(angle) * cross(axis, v) + (1 - std::cos(angle)) * dot(axis, v) * axis;
}

/// Of unit length, as the other must be.
inline Vec3 perpendicular_to(const Vec3& a) {
  return normalized(cross(a, std::abs(a[0]) < 0.9 ? Vec3{1, 0, 0} : Vec3{0, 1, 0}));
}
/// How far along an edge, from 0 to 1, it comes nearest to the tip of an arm from its start.
inline double nearest_share(const Vec3& edge, const Vec3& arm) {
  return dot(edge, edge) > 0 ? std::clamp(dot(arm, edge) / dot(edge, edge), 0.0, 1.0) : 0.0;
}

inline int dominant_axis(const Vec3& a) {
  return std::max({0, 1, 2}, [&](int i, int j) { return std::abs(a[i]) < std::abs(a[j]); });
}

/// Within a quarter of a degree.
inline bool lies_along(int axis, const Vec3& unit) { return std::abs(unit[axis]) >= 1 - 1e-5; }

inline Vec3 to_vec3(const Triple<int>& a) {
  return {static_cast<double>(a[0]), static_cast<double>(a[1]), static_cast<double>(a[2])};
}

inline Triple<float> to_floats(const Vec3& a) {
  return {static_cast<float>(a[0]), static_cast<float>(a[1]), static_cast<float>(a[2])};
}

/// The two that run to the right and upwards in a picture of a plane across an axis.
inline std::pair<int, int> axes_in_plane(int axis) { return {axis == 0 ? 1 : 0, axis == 2 ? 1 : 2}; }

/// A lattice direction's step.
inline Vec3 link_vector(int direction) {
  return to_vec3({component(direction, 0), component(direction, 1), component(direction, 2)});
}

/// Empty until it has taken in a value.
struct Range {
  double lowest = std::numeric_limits<double>::infinity(), highest = -std::numeric_limits<double>::infinity();

  void take_in(double value) { *this = {std::min(lowest, value), std::max(highest, value)}; }
  double size() const { return std::max(0.0, highest - lowest); }
  double farthest_from(double value) const { return std::max({0.0, highest - value, value - lowest}); }
};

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

  void take_in(const Bounds& other) {
    for (int axis = 0; axis < 3; ++axis) {
      min[axis] = std::min(min[axis], other.min[axis]);
      max[axis] = std::max(max[axis], other.max[axis]);
    }
  }
  Bounds grown(double by) const { return {min - Vec3{by, by, by}, max + Vec3{by, by, by}}; }
  Vec3 nearest_to(const Vec3& point) const {
    return {std::clamp(point[0], min[0], max[0]), std::clamp(point[1], min[1], max[1]),
            std::clamp(point[2], min[2], max[2])};
  }
  /// What lies beyond a side of the other is pressed flat onto that.
  Bounds clamped_to(const Bounds& other) const { return {other.nearest_to(min), other.nearest_to(max)}; }
  Vec3 size() const { return max - min; }
  Vec3 centre() const { return 0.5 * (min + max); }

  bool overlaps(const Bounds& other) const {
    for (int axis = 0; axis < 3; ++axis) {
      if (other.max[axis] < min[axis] || other.min[axis] > max[axis]) return false;
    }
    return true;
  }

  Bounds overlap(const Bounds& other) const {
    Bounds both;
    for (int axis = 0; axis < 3; ++axis) {
      both.min[axis] = std::max(min[axis], other.min[axis]);
      both.max[axis] = std::min(max[axis], other.max[axis]);
    }
    return both;
  }
  bool is_empty() const { return !overlaps(*this); }
  bool contains(const Vec3& point) const { return overlaps({point, point}); }
};

}  // namespace lbm
