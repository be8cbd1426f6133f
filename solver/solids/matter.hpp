#pragma once

#include "solver/geometry/voxels.hpp"

namespace lbm {

/// Says which part's material lies where. Where parts overlap, one that does not conduct keeps its place, and
/// else the smaller one.
class Matter {
 public:
  /// Both must outlive this.
  Matter(const Setup& setup, const Geometry& geometry);

  /// Whether a triangle of a part has no volume behind it.
  bool is_sheet(int part, int triangle) const {
    return is_shell_[part] || surfaces_[part].is_sheet(triangle);
  }
  bool comes_before(int part, int other) const { return rank_of(part) < rank_of(other); }
  std::vector<int> parts_round(const Vec3& point) const { return surfaces_.parts_round(point); }
  /// Whatever else is there.
  bool fills(int part, const Vec3& point) const;
  bool is_of(int part, const Vec3& point) const { return fills(part, point) && !is_displaced(part, point); }
  bool is_displaced(int part, const Vec3& point) const;

  /// Of a conducting part: its surface's area, and how thick it typically is.
  double area(int part) const { return areas_[part]; }
  double thickness(int part) const;
  /// Across a narrower gap, parts touch.
  double tolerance() const { return tolerance_; }

 private:
  std::tuple<bool, double, const std::string&> rank_of(int part) const;

  const Setup& setup_;
  const SurfaceSet& surfaces_;
  /// For each part. A shell is closed, and has a `thickness`.
  std::vector<bool> is_shell_;
  std::vector<double> areas_;
  /// Those of its bodies that hold the air.
  std::vector<std::vector<int>> hollows_;
  double tolerance_;
};

}  // namespace lbm
