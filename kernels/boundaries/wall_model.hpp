// Where the grid does not resolve a wall, the cells at the wall carry the shear stress that the law of the
// wall gives, in place of their own, and their links let the air slip. All of this is in lattice units and in
// single precision.
#pragma once

#include "kernels/base/exact_sum.hpp"
#include "kernels/base/vectors.hpp"
#include "kernels/boundaries/wall_law.hpp"
#include "kernels/grid/directions.hpp"

namespace lbm {

/// The directions in which air slips, each only forwards: on an open wall, two and their opposites. Where it
/// may not slip freely, one is shorter than a unit vector.
struct SlipWays {
  static constexpr float unit = 0x1p-14F;

  std::array<Triple<std::int16_t>, 4> ways;

  LBM_INLINE Triple<float> operator[](int n) const {
    return {unit * static_cast<float>(ways[n][0]), unit * static_cast<float>(ways[n][1]),
            unit * static_cast<float>(ways[n][2])};
  }
};

/// A boundary cell's piece of wall.
struct WallPiece {
  /// Those that end on the wall. None if the cell has no wall.
  Directions links;
  Triple<float> normal;
  /// The connected air that it bounds, and its share in giving back that one's MassDefects.
  int region;
  float share_of_region;
  float area;
  /// The sum of 6 w c over the links, in step_units. A tilted wall is a staircase of links, through whose
  /// steps slipping air passes; this times the slip is the mass that leaves the cell that way.
  Triple<std::int8_t> step;
  static constexpr float step_unit = 1.0F / 36;
  bool moves : 1;
  /// Off a sharp one. In thin air its links are all cut half way, as their fractions would decide how it
  /// separates.
  bool is_at_edge : 1;

  LBM_INLINE float mass_gain(const Triple<float>& slip) const {
    return -step_unit *
           inner_product(
               {static_cast<float>(step[0]), static_cast<float>(step[1]), static_cast<float>(step[2])}, slip);
  }

  LBM_INLINE Triple<float> tangential(Triple<float> vector) const {
    const float across = inner_product(vector, normal);
    LBM_UNROLL
    for (int axis = 0; axis < 3; ++axis) vector[axis] = fma(-across, normal[axis], vector[axis]);
    return vector;
  }
};

/// The same with all that the law of the wall needs.
struct alignas(16) WallCell : WallPiece {
  WallLaw law;
  /// Of the cell's centre.
  float height;
  /// The offset of the cell farther out whose air the law is applied to.
  Index sample;
  SlipWays slip_ways;
};

/// The mass that slips through the steps of a body's walls does not add up to zero, so they take it back two
/// steps later, at the velocity of their air. Each array has an entry for each body.
struct MassDefects {
  /// Of this step, and of the last; the ranks add that up while they sweep.
  ExactSum *present = nullptr, *last = nullptr;
  double* mass_corrections = nullptr;
  int count = 0;

  /// What a cell gives back in this step.
  LBM_INLINE double correction(const WallPiece& wall) const {
    return wall.share_of_region * mass_corrections[wall.region];
  }
};

/// Eddies that the grid resolves carry the rest of the law's stress through a cell, the more the farther its
/// centre is from the wall. Fitted to a plane channel and to pipes.
LBM_INLINE float unresolved_share_at(float height) { return fma(-0.25F, height, 0.975F); }

/// Of the eddy viscosity that hands the stress on to the air farther out.
inline constexpr float smagorinsky_constant = 0.1F;

/// What the law makes of the stream in a cell's sample.
struct WallEffect {
  /// See modelled_share.
  float share;
  /// On top of the wall's own velocity.
  Triple<float> slip;
  /// The shear stress on the wall, and the part of it that the cell itself is to carry.
  Triple<float> stress, carried;
};

/// How much slower than the sample the law's air is half a cell from the wall. That must be the same for
/// neighbours on a staircase, or its steps would drag or push. Where the air does not follow the law, it is
/// so only if they all start from one height, between the cell and its sample. `lead` is the sample's speed
/// less the cell's.
LBM_INLINE float slip_deficit(const WallCell& wall, float friction, float lead) {
  constexpr float log_of_height = 1.0986F;  // Of 1.5 cells. Like the other two, it counts in half cells.
  const float log_of_sample = ::logf(2 * wall.law.distance);
  const float span = log_of_sample - ::logf(2 * greater(wall.height, 0.5F));
  const float rise = friction * (1 / karman_constant);
  const float above = lesser(span, log_of_sample - log_of_height);
  return rise * log_of_sample + (above > 0 ? above * fma(lead, reciprocal(span), -rise) : 0);
}

/// The links slip at the law's speed half a cell from the wall. `relative` is the sample's velocity less the
/// wall's, and `lead` the same less the cell's.
LBM_INLINE WallEffect wall_effect(const WallCell& wall, float viscosity, const Triple<float>& relative,
                                  const Triple<float>& lead) {
  const Triple<float> stream = wall.tangential(relative);
  const float speed = size_of(stream);
  WallEffect effect{wall.law.share(speed, viscosity), {}, {}, {}};
  if (effect.share == 0) return effect;
  const float friction = wall.law.friction(speed, viscosity);
  const float per_speed = reciprocal(speed);
  const float deficit = slip_deficit(wall, friction, inner_product(lead, stream) * per_speed);
  // A slip beyond the sample's speed would follow the cell's own, and run away with it.
  const float kept = effect.share * greater(0.0F, lesser(1.0F, fma(-deficit, per_speed, 1.0F)));
  LBM_UNROLL
  for (int n = 0; n < 4; ++n) {
    const Triple<float> way = wall.slip_ways[n];
    const float along = kept * greater(0.0F, inner_product(way, relative));
    LBM_UNROLL
    for (int axis = 0; axis < 3; ++axis) effect.slip[axis] = fma(along, way[axis], effect.slip[axis]);
  }
  LBM_UNROLL
  for (int axis = 0; axis < 3; ++axis) {
    effect.stress[axis] = friction * friction * per_speed * stream[axis];
    effect.carried[axis] = unresolved_share_at(wall.height) * effect.stress[axis];
  }
  return effect;
}

/// What to add to the shear stress along the wall of a cell's next state. The momentum that a cell passes on
/// is the mean of its stress before and after collision; `passed` is twice that, across the wall. What is
/// added comes back reversed from the collision, and so passes on half of its opposite.
LBM_INLINE Triple<float> added_shear(const WallPiece& wall, const WallEffect& effect,
                                     const Triple<float>& passed) {
  Triple<float> shear = wall.tangential(passed);
  LBM_UNROLL
  for (int axis = 0; axis < 3; ++axis)
    shear[axis] = effect.share * fma(2.0F, effect.carried[axis], shear[axis]);
  return shear;
}

}  // namespace lbm
