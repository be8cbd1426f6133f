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

/// The air's properties that decide how it takes heat from a wall.
struct ThermalAir {
  float viscosity, diffusivity;
  /// Gravity times the expansion coefficient.
  float buoyancy;
};

/// The flux of temperature for each degree between a wall and the air: the greater of forced convection by
/// Kader's (1981) law, which ends in plain conduction, and of turbulent free convection, Nu = 0.13 Ra^(1/3).
LBM_INLINE float film_conductance(const ThermalAir& air, float speed, float distance, float difference) {
  const float free =
      0.13F * air.diffusivity * ::cbrtf(air.buoyancy * abs(difference) / air.viscosity / air.diffusivity);
  const float conduction = air.diffusivity / distance;
  const float friction = friction_speed(speed, distance, air.viscosity, rough_wall_speed(distance, 0));
  const float prandtl = air.viscosity / air.diffusivity;
  const float y = distance * friction / air.viscosity;
  if (y < 1) return greater(conduction, free);
  const float peclet = prandtl * y;
  const float blend =
      0.01F * (peclet * peclet) * (peclet * peclet) / fma(5 * prandtl * prandtl, peclet, 1.0F);
  const float root = fma(3.85F, ::cbrtf(prandtl), -1.3F);
  const float outer = fma(2.12F, ::logf((1 + y) * prandtl), root * root);
  const float forced = friction / fma(peclet, ::expf(-blend), outer * ::expf(-1 / blend));
  return greater(greater(conduction, forced), free);
}

}  // namespace lbm
