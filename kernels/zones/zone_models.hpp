// Fans and porous media: a sparse list of cells, and the forces on their air, in lattice units.
#pragma once

#include "kernels/base/exact_sum.hpp"
#include "kernels/base/time_table.hpp"

namespace lbm {

/// One zone's hold on one cell. A cell's fans and rotors stand before its porous media.
struct ZoneShare {
  int zone;
  /// Or else the cell is a ghost.
  bool is_own;
  /// Of the zone's whole change of pressure, and of the cell's length that guide vanes fill.
  float share, cover;
  /// Of a porous medium: the acceleration is -(linear + quadratic |u|) u.
  float linear, quadratic;
  /// Of a fan: the slope of its curve, as such a linear drag. See blade_push.
  float slope;
  /// See Aperture for the second.
  Triple<float> axis, carriage;
  /// The way that a fan turns; zero if it has no swirl.
  Triple<float> tangent;
  /// From a rotor's hub.
  Triple<float> arm;
};

struct CurvePoint {
  double flow, rise;
};

struct ZoneModel {
  /// Or else it acts along its axis.
  bool is_isotropic;
  /// Across its axis, in cells; and its flow at unit speed.
  double area, carrying_area;
  /// Of a fan: its curve's place in the list of all, or else its flow; and the tangent of its swirl.
  int first_point = 0, point_count = 0;
  TimeTableEntry flow;
  float swirl = 0;
  /// Whether its curve leaves out the dynamic pressure of the air that leaves, as a fan static pressure does.
  bool is_static = false;
  /// Its place among the Rotors, if it is one. Nothing else here counts then.
  int rotor = -1;
};

/// The rise in pressure that a fan gives in this step, and the slow part of its control.
struct FanState {
  double rise = 0, slow_rise = 0;
  double last_flow = 0;
};

struct ZoneSums {
  ExactSum flow;
  /// Along the axis.
  ExactSum force;
  /// The dynamic pressure of the air that goes that way, times the area.
  ExactSum dynamic_pressure;
};

/// The acceleration for each unit of the velocity that the air would have without the drag. The drag is
/// implicit (Guo and Zhao 2002), so it is stable however strong it is.
template <class T>
LBM_INLINE T drag_rate(T linear, T quadratic, T speed) {
  const T half = fma(T(0.25), linear, T(0.5));
  const T kept = T(1) / (half + square_root(fma(half, half, T(0.5) * quadratic * speed)));
  return -kept * fma(quadratic, kept * speed, linear);
}

/// What guide vanes do to the velocity across them: a whole cell of them leaves none after the collision.
template <class T>
LBM_INLINE T vane_rate(T cover) {
  return drag_rate(T(2) * cover, T(0), T(0));
}

/// Along a fan's axis, in the last step. Zero in a porous medium.
template <class T>
LBM_INLINE T mean_speed(const ZoneModel& model, const FanState& fan, T density) {
  return static_cast<T>(fan.last_flow / model.carrying_area) / density;
}

/// `velocity` is what the air would have without this zone. A swirl follows the fan's mean speed, as with
/// each cell's own it would amplify sound.
template <class T>
LBM_INLINE Triple<T> zone_acceleration(const ZoneShare& place, const ZoneModel& model, const FanState& fan,
                                       T density, const Triple<T>& velocity) {
  T along = 0;
  T squared = 0;
  LBM_UNROLL
  for (int a = 0; a < 3; ++a) {
    along = fma(T(place.axis[a]), velocity[a], along);
    squared = fma(velocity[a], velocity[a], squared);
  }
  const T drag = drag_rate(T(place.linear), density * place.quadratic,
                           model.is_isotropic ? square_root(squared) : abs(along));
  const T vanes = vane_rate(T(place.cover));
  const T push = fma(drag, along, T(place.share) * static_cast<T>(fan.rise) / density);
  const T swirl = T(model.swirl) * mean_speed(model, fan, density);
  Triple<T> acceleration;
  LBM_UNROLL
  for (int a = 0; a < 3; ++a) {
    const T across = fma(-swirl, T(place.tangent[a]), fma(-along, T(place.axis[a]), velocity[a]));
    acceleration[a] = model.is_isotropic ? drag * velocity[a] : fma(push, T(place.axis[a]), vanes * across);
  }
  return acceleration;
}

/// Blades push slow air harder than fast air, as their curve says. This is that part of a fan's acceleration.
/// `speed` has all other forces in it, like the mean, so that over the whole fan it adds up to nothing.
template <class T>
LBM_INLINE T blade_push(T slope, T speed, T mean) {
  return drag_rate(slope, T(0), T(0)) * (speed - mean);
}

}  // namespace lbm
