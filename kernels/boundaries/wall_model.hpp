// Where the grid does not resolve a wall, the cells at the wall carry the shear stress that the law of the
// wall gives, in place of their own, and their links let the air slip. All of this is in lattice units and in
// single precision.
#pragma once

#include "kernels/base/exact_sum.hpp"
#include "kernels/base/vectors.hpp"
#include "kernels/boundaries/wall_law.hpp"
#include "kernels/grid/directions.hpp"

namespace lbm {

/// A boundary cell's piece of wall.
struct alignas(16) WallCell {
  /// The offset of the cell farther out whose air the law is applied to, and its distance from the wall.
  Index sample;
  float distance;
  /// Those that end on the wall. None if the law does not hold here.
  Directions links;
  Triple<float> normal;
  float area;
  /// A tilted wall is a staircase of links, through whose steps slipping air passes. This times the slip is
  /// the mass that leaves the cell that way.
  Triple<float> step;
  /// The connected air that it bounds, and its share of that one's walls.
  int region;
  float share_of_region;
  /// See rough_wall_speed.
  float rough_speed;
  /// See unresolved_share_at.
  float unresolved_share;
  /// Takes the links' wall terms, summed as vectors, back to the wall's velocity: xx, yy, zz, yz, zx and xy.
  std::array<float, 6> velocity_per_wall_term;
  bool moves;
  /// Not in a corner, where air would slip into one wall and out of the other, nor near a sharp edge.
  bool slips;
  /// A sharp edge has no one normal, and a stress along a false one can blow up. So the law is only measured.
  bool at_edge;

  LBM_INLINE Triple<float> velocity(float drive, const Triple<float>& wall_terms) const {
    const auto& [xx, yy, zz, yz, zx, xy] = velocity_per_wall_term;
    return {drive * inner_product({xx, xy, zx}, wall_terms), drive * inner_product({xy, yy, yz}, wall_terms),
            drive * inner_product({zx, yz, zz}, wall_terms)};
  }

  /// The part of the air's velocity that runs along the wall, relative to that.
  template <class Real>
  LBM_INLINE Triple<float> stream(const Triple<Real>& air, const Triple<float>& own_velocity) const {
    Triple<float> relative;
    LBM_UNROLL
    for (int axis = 0; axis < 3; ++axis) relative[axis] = static_cast<float>(air[axis]) - own_velocity[axis];
    const float across = inner_product(relative, normal);
    LBM_UNROLL
    for (int axis = 0; axis < 3; ++axis) relative[axis] = fma(-across, normal[axis], relative[axis]);
    return relative;
  }
};

/// The mass that slips through the steps of a body's walls does not add up to zero, so they take it back two
/// steps later. Each array has an entry for each body.
struct MassDefects {
  /// Of this step, and of the last; the ranks add that up while they sweep.
  ExactSum *present = nullptr, *last = nullptr;
  double* mass_corrections = nullptr;
  int count = 0;
};

/// Of the sample's speed and distance. Below the first the grid resolves the wall, and the model does
/// nothing; from the second on, where y+ is 13, the law takes over wholly.
inline constexpr float resolved_wall_reynolds = 60;
inline constexpr float modelled_wall_reynolds = 140;

LBM_INLINE float modelled_share(float reynolds) {
  constexpr float per_reynolds = 1 / (modelled_wall_reynolds - resolved_wall_reynolds);
  return greater(0.0F, lesser(1.0F, (reynolds - resolved_wall_reynolds) * per_reynolds));
}

/// Eddies that the grid resolves carry the rest of the law's stress through a cell, the more the farther its
/// centre is from the wall. Fitted to a plane channel and to pipes.
constexpr double unresolved_share_at(double distance) { return 0.975 - 0.25 * distance; }

/// Of the eddy viscosity that hands the stress on to the air farther out.
inline constexpr float smagorinsky_constant = 0.1F;

/// What the law makes of the stream in a cell's sample.
struct WallEffect {
  /// See modelled_share.
  float share;
  /// On top of the wall's own velocity.
  Triple<float> slip;
  /// The shear stress that the cell itself is to carry.
  Triple<float> stress;
};

/// The slip is what is left of the stream if the law's slope one cell from the wall holds all the way. It is
/// the same for neighbours on a staircase, whose own speeds are not; otherwise the steps would drag or push.
LBM_INLINE WallEffect wall_effect(const WallCell& wall, float viscosity, const Triple<float>& stream) {
  const float speed = size_of(stream);
  WallEffect effect{wall.at_edge ? 0 : modelled_share(speed * wall.distance * reciprocal(viscosity)), {}, {}};
  if (effect.share == 0) return effect;
  const float friction = friction_speed(speed, wall.distance, viscosity, wall.rough_speed);
  const float slip =
      wall.slips ? effect.share * greater(0.0F, speed - wall.distance * friction * (1 / karman_constant)) : 0;
  LBM_UNROLL
  for (int axis = 0; axis < 3; ++axis) {
    const float way = stream[axis] * reciprocal(speed);
    effect.slip[axis] = slip * way;
    effect.stress[axis] = wall.unresolved_share * friction * friction * way;
  }
  return effect;
}

/// What to add to the shear stress along the wall of a cell's next state. The momentum that a cell passes on
/// is the mean of its stress before and after collision; `passed` is twice that, across the wall. What is
/// added comes back reversed from the collision, and so passes on half of its opposite.
LBM_INLINE Triple<float> added_shear(const WallCell& wall, const WallEffect& effect,
                                     const Triple<float>& passed) {
  Triple<float> shear = wall.stream(passed, {});
  LBM_UNROLL
  for (int axis = 0; axis < 3; ++axis)
    shear[axis] = effect.share * fma(2.0F, effect.stress[axis], shear[axis]);
  return shear;
}

}  // namespace lbm
