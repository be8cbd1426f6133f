#pragma once

#include "solver/setup/setup.hpp"
#include "solver/surfaces/surface.hpp"

namespace lbm {

/// How a place lies in the way through a zone. Lengths are in cells.
struct Passage {
  Vec3 axis;
  /// How far along the axis the place lies past the zone's middle.
  double level;
  double thickness;
  /// For a cell there: its share of the zone's whole effect, and how much of its length is in the zone.
  double share, cover;

  /// Whether the middle may lie between it and a neighbour. Along a slanted axis they are over a cell apart.
  bool is_in_middle() const { return std::abs(level) < 1.5; }
};

/// The ways in which air might pass through a shape: across its main faces, the thinnest first.
std::vector<Line> ways_through(const Mesh& shape);

/// Follows an axis through a zone's shape. A zone that is too thin for the grid is spread over more cells,
/// and keeps its whole effect.
class Crossings {
 public:
  /// The zone and the setup must outlive this.
  Crossings(const Zone& zone, const Line& axis, const Setup& setup, const Lattice& lattice);

  /// Nothing beside the zone, or well before or behind it.
  std::optional<Passage> at(const Vec3& point) const;
  Bounds reach() const;

 private:
  std::optional<Passage> in_this_period(const Vec3& point) const;
  Vec3 axis_at(const Vec3& point) const;
  /// The stretch of the line that lies in the shape and is nearest to the point.
  std::optional<std::array<double, 2>> nearest_chord(const Vec3& point, const Vec3& axis) const;

  const Zone& zone_;
  Line axis_;
  const Domain& domain_;
  Lattice lattice_;
  Surface surface_;
  Bounds bounds_;
  double least_thickness_;
  /// For each face, how many cells to keep clear of it: an inlet's or outlet's pressure is that of those
  /// beside it.
  std::array<double, face_count> margins_{};
};

}  // namespace lbm
