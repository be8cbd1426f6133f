#pragma once

#include "kernels/base/vectors.hpp"
#include "solver/base/vec3.hpp"

namespace lbm {

/// The solver's coordinates, whose axes are those of the grid, within the map's. They are turned about a
/// vertical line. Users give and get all else in the map's.
struct Frame {
  Vec3 pivot{};
  /// Of the angle from the map's x axis to the grid's.
  double cosine = 1, sine = 0;

  bool is_turned() const { return cosine != 1; }
  Frame inverse() const { return {pivot, cosine, -sine}; }

  Vec3 vector_to_map(const Vec3& v) const { return turned_about_z(v, cosine, sine); }
  Vec3 point_to_map(const Vec3& p) const {
    if (!is_turned()) return p;
    const Vec3 arm = vector_to_map(p - pivot);
    return {pivot[0] + arm[0], pivot[1] + arm[1], p[2]};
  }
  /// The box that holds a turned one.
  Bounds bounds_to_map(const Bounds& box) const {
    Bounds all;
    for (const Vec3& corner : {box.min, box.max, Vec3{box.min[0], box.max[1], box.min[2]},
                               Vec3{box.max[0], box.min[1], box.min[2]}})
      all.take_in(point_to_map(corner));
    return all;
  }

  Vec3 vector_from_map(const Vec3& v) const { return inverse().vector_to_map(v); }
  Vec3 point_from_map(const Vec3& p) const { return inverse().point_to_map(p); }
  Bounds bounds_from_map(const Bounds& box) const { return inverse().bounds_to_map(box); }

  /// Row by row, as VTK has it.
  std::array<double, 9> matrix() const { return {cosine, 0 - sine, 0, sine, cosine, 0, 0, 0, 1}; }
};

}  // namespace lbm
