#pragma once

#include "solver/monitors/near_wall.hpp"

namespace lbm {

bool is_within_reach(const Domain& domain, const Vec3& point);
/// On the level that has the point. Empty unless that is in the air, and this rank's work.
PointStencil stencil_at(const Plan& plan, const Vec3& point);

/// Interpolates the flow at fixed points, from the air cells that each of them can see. A point is the work
/// of the rank that owns its nearest cell. All functions that make or read it are collective.
class PointSampler {
 public:
  /// Unless `follows_walls` is false, velocities in the cells next to a wall follow its WallProfile.
  PointSampler(Simulation& simulation, const std::vector<Vec3>& points, bool follows_walls = true);

  /// Neither inside a solid nor outside the domain.
  bool is_in_air(std::size_t point) const { return places_[point] >= 0; }

  /// Nothing for a point that is not in the air.
  std::vector<std::optional<Reading>> read() const;
  /// In SI units. Nothing at all before the first sample.
  std::vector<std::optional<Statistics>> read_statistics() const;

  /// For each scalar, its value or its mean at each point. NaN where there is none. A part that conducts has
  /// a temperature.
  std::vector<std::vector<double>> read_scalars(bool of_means = false) const;

 private:
  template <class T>
  std::vector<T> interpolate() const;
  template <class T>
  T* room_for(Index count) const;
  /// Calls `visit(level, first, count)` for each level that has points on any rank, with its stretch of the
  /// stencils.
  void for_levels(const std::function<void(const Level&, Index first, Index count)>& visit) const;
  void place_anchors(const std::vector<Index>& numbers);

  Simulation& simulation_;
  /// Of this rank's points in the air, level by level; and how many each level has here, and on all ranks.
  Buffer<PointStencil> stencils_;
  std::vector<Index> own_counts_, all_counts_;
  /// Room for the largest results that have been read.
  mutable Buffer<char> results_;

  /// Points at a wall, each with its place: among this rank's results, or for those with an anchor among all.
  using NearWalls = std::vector<std::pair<Index, NearWall>>;
  NearWalls near_walls_, anchored_;
  /// Null if no point has one.
  std::unique_ptr<PointSampler> anchors_;
  /// For each point, its place among the results of all ranks.
  std::vector<Index> places_;
  /// The points in parts that conduct.
  std::vector<std::pair<Index, Weights>> in_solids_;
};

}  // namespace lbm
