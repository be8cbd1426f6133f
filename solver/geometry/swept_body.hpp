#pragma once

#include "solver/setup/setup.hpp"

namespace lbm {

/// The parts that have a `spin`, joined where that is the same; in order of name.
std::vector<std::vector<int>> spinning_groups(const Setup& setup);
/// The level in which the grid of such a group lies.
int turning_level(const Setup& setup, const std::vector<int>& parts);

/// What some parts sweep within the domain as they turn, with all that lies between that and their axis: a
/// stack of thin discs.
class SweptBody {
 public:
  /// True to half a cell of that level. Throws a SetupError if the parts miss the domain.
  SweptBody(const Setup& setup, const std::vector<int>& parts, int level);

  double radius() const { return radius_; }
  /// On the axis, half way along the body.
  Vec3 middle() const;
  /// In cells of the level, and zero inside. It is exact up to `reach`, and else gives a bound beyond that.
  double distance(const Vec3& point, double reach) const;
  /// Those of the level's whole grid whose centres are nearer than that.
  CellSet cells_within(double distance) const;

 private:
  void take_in(const Vec3& from, const Vec3& to);
  double height_of(const Vec3& point) const { return dot(point - centre_, axis_); }
  double radius_of(const Vec3& point) const { return length(cross(point - centre_, axis_)); }
  double foot_of(Index disc) const { return start_ + static_cast<double>(disc) * thickness_; }
  Index disc_at(double height) const;

  Lattice lattice_;
  Vec3 centre_, axis_;
  /// Zero unless the axis runs through periodic faces.
  double period_ = 0;
  double start_, thickness_;
  /// Negative where there is no disc.
  std::vector<double> radii_;
  double radius_;
  Range heights_;
};

/// In cells from the swept body. The resting grid steps the air from `hole` on, and the turning one up to
/// `rim`. The cells beside those, their fringes, are interpolated from cells that the other grid steps. The
/// seam is at the rim: next to a wall there, the resting grid may have only a sliver of air.
namespace overset {

inline constexpr double diagonal = 1.75;
inline constexpr double hole = 3;
inline constexpr double rim = hole + diagonal;
/// The turning grid's links end within this.
inline constexpr double gap = rim + diagonal;
inline constexpr double farthest_donor = gap + diagonal;
/// All of that lies in one level, clear of its interfaces.
inline constexpr double level_reach = farthest_donor + diagonal;

}  // namespace overset
}  // namespace lbm
