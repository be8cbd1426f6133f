// The flux of temperature for each degree between a wall and the air in the cell next to it.
#pragma once

#include "kernels/boundaries/wall_law.hpp"

namespace lbm {

/// The air's properties that decide how it takes heat from a wall.
struct ThermalAir {
  float viscosity, diffusivity;
  /// Gravity times the expansion coefficient.
  float buoyancy;
};

/// A cell's piece of a wall of set temperature.
struct WallFilm {
  /// Of the cell's centre from the wall.
  float distance;
  /// The cosine between the wall's normal and the way that warm air rises.
  float upwards;
  /// The whole wall's area over its perimeter.
  float size;
  /// Of the cell's WallCell.
  Index sample;
  WallLaw law;
};

/// Kader's (1981) law, which ends in plain conduction.
LBM_INLINE float forced_conductance(const ThermalAir& air, float friction, float distance) {
  const float prandtl = air.viscosity / air.diffusivity;
  const float y = distance * friction / air.viscosity;
  if (y < 1) return air.diffusivity / distance;
  const float peclet = prandtl * y;
  const float blend =
      0.01F * (peclet * peclet) * (peclet * peclet) / fma(5 * prandtl * prandtl, peclet, 1.0F);
  const float root = fma(3.85F, ::cbrtf(prandtl), -1.3F);
  const float outer = fma(2.12F, ::logf((1 + y) * prandtl), root * root);
  return friction / fma(peclet, ::expf(-blend), outer * ::expf(-1 / blend));
}

/// Air that strikes a wall and is slowed at the rate S has a laminar film of even thickness. Nu is
/// 0.57 Pr^0.4 (S L^2/nu)^(1/2) along a line (Goldstein 1938), and 0.54 of the same round a point (Sibulkin
/// 1952).
LBM_INLINE float stagnation_conductance(const ThermalAir& air, float strain) {
  return 0.555F * air.diffusivity * ::powf(air.viscosity / air.diffusivity, 0.4F) *
         square_root(greater(strain, 0.0F) / air.viscosity);
}

/// The greater of what gravity drives along the wall, Nu = 0.13 Ra^(1/3), and across it. Plumes leave a warm
/// floor, Nu = 0.15 Ra^(1/3), while the air under a warm ceiling must creep to its rim, Nu = 0.27 Ra^(1/4).
LBM_INLINE float free_conductance(const ThermalAir& air, const WallFilm& film, float difference) {
  const float rayleigh = air.buoyancy * abs(difference) / air.viscosity / air.diffusivity;
  const float along = rayleigh * square_root(greater(0.0F, fma(-film.upwards, film.upwards, 1.0F)));
  const float across = rayleigh * abs(film.upwards);
  return air.diffusivity *
         greater(0.13F * ::cbrtf(along), difference * film.upwards > 0
                                             ? 0.15F * ::cbrtf(across)
                                             : 0.27F * square_root(square_root(across / film.size)));
}

/// The air of a sample, as its wall sees it.
struct FilmStream {
  float along, towards;
};

/// `difference` is the wall's temperature less the cell's.
LBM_INLINE float film_conductance(const ThermalAir& air, const WallFilm& film, const FilmStream& stream,
                                  float difference) {
  float forced = air.diffusivity / film.distance;
  if (const float share = film.law.share(stream.along, air.viscosity); share > 0) {
    // A cell that slips stands for the air half a cell out, however near the wall its centre is.
    const float modelled =
        forced_conductance(air, film.law.friction(stream.along, air.viscosity), greater(film.distance, 0.5F));
    forced = 1 / fma(share, 1 / modelled - 1 / forced, 1 / forced);
  }
  if (film.law.length > 0)
    forced = greater(forced, stagnation_conductance(air, stream.towards / film.law.distance));
  return greater(forced, free_conductance(air, film, difference));
}

}  // namespace lbm
