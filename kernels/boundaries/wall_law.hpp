// What a boundary layer that is thinner than a cell does to a wall, from the air at a distance from it.
#pragma once

#include "kernels/base/number.hpp"

namespace lbm {

inline constexpr float karman_constant = 0.41F;

/// The speed over the friction speed, at a Reynolds number of speed times distance over viscosity. This is
/// Spalding's (1961) law of the smooth wall, solved by Newton's method on its logarithm.
LBM_INLINE float smooth_wall_speed(float reynolds) {
  constexpr float offset = 0.11860F;  // exp(-kappa B), with B = 5.2
  const float viscous = square_root(reynolds);
  if (reynolds < 1) return viscous;
  float speed = lesser(viscous, fma(2.15F, ::logf(1 + reynolds), 0.1F));
  for (int round = 0; round < 2; ++round) {
    const float z = karman_constant * speed;
    const float tail = ::expf(z) - 1 - z - 0.5F * z * z;
    const float distance = fma(offset, tail - z * z * z * (1.0F / 6), speed);
    const float slope = fma(offset * karman_constant, tail, 1.0F);
    speed -= ::logf(speed * distance * reciprocal(reynolds)) * speed * distance *
             reciprocal(fma(speed, slope, distance));
  }
  return speed;
}

/// The same ratio over a wall of some roughness length, however viscous the air is. A smooth one sets no
/// bound.
LBM_INLINE float rough_wall_speed(float distance, float roughness) {
  return roughness > 0 ? ::logf(1 + distance / roughness) / karman_constant : 1e6F;
}

/// The square root of the wall's shear stress over the density.
LBM_INLINE float friction_speed(float speed, float distance, float viscosity, float rough_speed) {
  const float ratio = lesser(rough_speed, smooth_wall_speed(speed * distance * reciprocal(viscosity)));
  return ratio > 0 ? speed * reciprocal(ratio) : 0;
}

/// Of the sample's speed and WallLaw::length. Below the first the grid resolves the wall, and the model does
/// nothing; from the second on, where y+ is 13, the law takes over wholly.
inline constexpr float resolved_wall_reynolds = 60;
inline constexpr float modelled_wall_reynolds = 140;

/// The Reynolds number, of a passage's width, below which it stays laminar.
inline constexpr float laminar_passage_reynolds = 1500;

LBM_INLINE float modelled_share(float reynolds) {
  constexpr float per_reynolds = 1 / (modelled_wall_reynolds - resolved_wall_reynolds);
  return greater(0.0F, lesser(1.0F, (reynolds - resolved_wall_reynolds) * per_reynolds));
}

/// How the law applies to the air at one place over a wall. Momentum, heat and the outputs all ask this.
struct WallLaw {
  float distance = 1;
  /// That of the Reynolds number which says whether the law holds: the distance, or less in a narrow
  /// passage. Zero switches the model off.
  float length = 0;
  /// See rough_wall_speed.
  float rough_speed = 1e6F;

  LBM_INLINE float share(float speed, float viscosity) const {
    return modelled_share(speed * length * reciprocal(viscosity));
  }

  LBM_INLINE float friction(float speed, float viscosity) const {
    return friction_speed(speed, distance, viscosity, rough_speed);
  }
};

}  // namespace lbm
