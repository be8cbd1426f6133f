#pragma once

#include "solver/boundaries/drives.hpp"
#include "solver/forcing.hpp"

namespace lbm {

/// A size that the flow is expected to reach, and why.
struct Expected {
  double value = 0;
  std::string cause;

  void raise(double to, const std::string& because) {
    if (to > value) *this = {to, because};
  }
};

/// What can be told of a flow before it runs, in SI units.
struct Expectations {
  /// The fastest that the setup names or drives.
  Expected speed;
  /// The mean speed where the inflow has the least room.
  Expected squeezed_speed;
  /// The largest difference in pressure, from ambient or from place to place.
  Expected pressure;
  /// For the Reynolds number. Its cause reads as in "along part car".
  Expected length;
  /// Whether all outlets have one and the same pressure, other than ambient.
  bool pressure_is_offset = false;
  bool starts_moving = false;
  bool has_moving_boundary = false;
  /// The greatest share of a whole face's inflow that parts stand in the way of.
  double blockage = 0;
  /// The inlets whose velocity points out of the air.
  std::vector<std::string> drawing_inlets;
  /// Those that are too small to hold several eddies of their turbulence side by side.
  std::vector<std::string> narrow_inlets;
  /// The fans whose curves name flows that their pressure could never drive through their area.
  std::vector<std::string> undersized_fans;

  double fastest() const { return std::max(speed.value, squeezed_speed.value); }
  const Expected& typical_speed() const { return speed.value > 0 ? speed : squeezed_speed; }
  double reynolds_number(const Fluid& fluid) const {
    return typical_speed().value * length.value / fluid.kinematic_viscosity;
  }
};

/// Collective. For the time from 0 to `horizon`.
Expectations expect(const Setup& setup, const Forcing& forcing, double horizon);

}  // namespace lbm
