#pragma once

#include <optional>

#include "solver/geometry/voxels.hpp"

namespace lbm {

/// Says where parts cover a face of the domain. A wall that stands on the face bounds it where the two meet.
/// One that lies on it, or between it and the first centres, covers it, as the gap holds no cells.
class FaceCover {
 public:
  /// In cells. Within a piece of this size, the cover's edge is taken as straight.
  static constexpr double piece_size = 1.0 / 8;

  /// The scenery must outlive this.
  FaceCover(const Geometry& geometry, int face, double cell_size);

  /// How far in front of a point of the face, in cells, to look for the air. None if a wall lies over it.
  std::optional<double> clearance_at(const Vec3& point) const;

  /// Whether the cover may end in a piece of the face.
  bool ends_in(const Triangle& piece) const;

  /// Cuts a piece at the points of its sides where the cover ends.
  std::array<Triangle, 4> split(const Triangle& piece) const;

 private:
  /// The share of the way between two points of the face at which the cover may end.
  std::optional<double> end_between(const Vec3& from, const Vec3& to) const;

  const Geometry& geometry_;
  /// One cell long.
  Vec3 inward_{};
};

}  // namespace lbm
