// The flow at points so near a wall that interpolation between the cells misses its boundary layer.
#pragma once

#include "solver/stepping/simulation.hpp"

namespace lbm {

/// Where a point lies over a wall. Lengths are in cells of the level that its hit names.
struct WallPoint {
  /// Its foot on the wall.
  Hit hit;
  double roughness;
  double distance;
  /// For the air where the model usually takes its sample.
  WallLaw law;
};

/// In cells: the height of the second cell over a wall that lies on the grid.
inline constexpr double usual_sample_height = 1.5;

/// In cells. From this height on, the flow hardly depends on where the wall lies in its cell.
inline constexpr double anchor_height = 2;

/// A point in the cells next to a wall.
struct NearWall : WallPoint {
  /// Under the wall model, a cell whose centre is well within half a cell of the wall slips, and is far
  /// faster than the law has it there. A point among such cells takes its velocity from the anchor's height
  /// instead.
  bool needs_anchor = false;
  /// The distances of the cells that it is interpolated from, each with its weight.
  std::vector<std::array<double, 2>> cells;
  /// Whether those stand for its anchor.
  bool is_from_anchor = false;

  Vec3 anchor(const Domain& domain) const {
    return hit.point + anchor_height * std::ldexp(domain.cell_size, -hit.level) * hit.normal;
  }
};

/// Nothing unless a wall bounds some cell of the point's stencil.
std::optional<NearWall> find_near_wall(const Plan& plan, const Vec3& point, const PointStencil& stencil);

/// The present velocity of the wall at each place, in m/s; nothing where air passes through the surface.
std::vector<std::optional<Vec3>> wall_velocities_at(const Simulation& simulation, Index count,
                                                    const std::function<const Hit&(Index)>& hit_at);

/// Takes what was interpolated at a point to the point's own distance from the wall: along the wall by the
/// law of the wall, or linearly where the grid resolves it, and across it linearly. All in lattice units.
class WallProfile {
 public:
  WallProfile(const Simulation& simulation, const NearWall& wall, const Vec3& wall_velocity,
              const Vec3& interpolated);

  /// They set the velocities of `to`, which may be the same as `from`.
  void apply(const Sample& from, Sample& to) const;
  void apply(const Statistics& from, Statistics& to) const;

 private:
  Vec3 normal_, wall_velocity_;
  /// The factors on the velocity relative to the wall.
  double along_ = 1, across_ = 1;
  /// How far the result replaces what `to` holds. An anchor counts only as far as the wall model acts.
  double weight_ = 1;
};

}  // namespace lbm
