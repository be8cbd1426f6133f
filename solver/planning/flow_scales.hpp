#pragma once

#include "solver/planning/drives.hpp"

namespace lbm {

/// What can be told of a flow before it runs, in SI units. Its magnitudes are the greatest of the run.
struct FlowScales : Magnitudes {
  /// Those that hold for nine tenths of the time.
  Magnitudes usual;
  Drives drives;
  /// For the Reynolds number. Its cause reads as in "along part car".
  Scale length;

  bool starts_moving = false;
  bool has_moving_boundary = false;

  const Scale& typical_speed() const { return speed.value > 0 ? speed : throat_velocity; }
  double reynolds_number(const Fluid& fluid) const {
    return typical_speed().value * length.value / fluid.kinematic_viscosity;
  }
};

/// Of a fan that has a curve.
double highest_rise(const Fan& fan);

/// Collective. For the time from 0 to `horizon`.
FlowScales estimate_scales(const Setup& setup, const Forcing& forcing, double horizon);

}  // namespace lbm
