// The tasks that move one scalar with the fluxes.
#pragma once

#include "kernels/scalars/face_fluxes.hpp"

namespace lbm {

/// Sets the change that the faces between cells bring.
struct Advect : RowTask {
  static constexpr bool reads_flow = false;

  int scalar;
  /// The molecular diffusivity times the steps.
  float conductance;

  template <class Machine>
  LBM_INLINE void run(Index item, typename Machine::Tally& /*tally*/) const {
    using T = typename Machine::Pack;
    const ScalarField field = scalars;
    const float* const values = field.array(field.value(scalar));
    const float* const eddy = field.array(ScalarField::eddy_diffusivity);
    const Stretch stretch = stretch_of<Machine>(item);
    Stencil<T> cells(field, stretch);
    for_share<Machine, T>(item, stretch, [&](int x) {
      cells.move_to(x);
      T gain(0);
      T lowest(0);
      T highest(0);
      LBM_UNROLL
      for (int axis = 0; axis < 3; ++axis) {
        const T own = cells.at(values);
        const T before = cells.at(values, axis, -1);
        const T after = cells.at(values, axis, 1);
        const T own_slope = cells.if_sloped(axis, 0, limited_slope(own - before, after - own));
        LBM_UNROLL
        for (int sign = -1; sign <= 1; sign += 2) {
          const T other = sign < 0 ? before : after;
          const T rise = cells.if_open(axis, sign, other - own);
          const T other_slope =
              cells.if_sloped(axis, sign, limited_slope(rise, cells.at(values, axis, 2 * sign) - other));
          const T flux = cells.at(field.array(ScalarField::first_flux + axis), axis, sign < 0 ? -1 : 0);
          const T through =
              gain_through_face(sign < 0 ? -flux : flux,
                                face_conductance(T(conductance), cells.at(eddy), cells.at(eddy, axis, sign)),
                                rise, sign < 0 ? -own_slope : own_slope, other_slope);
          gain = gain + cells.if_open(axis, sign, through);
          lowest = lesser(lowest, rise);
          highest = greater(highest, rise);
        }
      }
      // The limiter keeps the change within these unless the air is far faster than was expected.
      const T change = gain * reciprocal(T(1) + cells.at(field.array(ScalarField::mass_excess)));
      write(greater(lowest, lesser(highest, change)), field.array(ScalarField::change), cells.offset());
    });
  }
};

/// Adds the change, which may be far below a float's resolution, by compensated summation.
struct ApplyChange : RowTask {
  static constexpr bool reads_flow = false;

  int scalar;
  /// On top of the change, in every cell: an amount, and the share of its value that it loses.
  float growth, decay;

  template <class Machine>
  LBM_INLINE void run(Index item, typename Machine::Tally& /*tally*/) const {
    using T = typename Machine::Pack;
    const Stretch stretch = stretch_of<Machine>(item);
    float* const values = scalars.array(scalars.value(scalar)) + stretch.row;
    float* const remainders = scalars.array(scalars.remainder(scalar)) + stretch.row;
    const float* const changes = scalars.array(ScalarField::change) + stretch.row;
    for_share<Machine, T>(item, stretch, [&](int x) {
      const T old = read_floats<T>(values, x);
      const T due =
          (read_floats<T>(changes, x) + fma(T(-decay), old, T(growth))) + read_floats<T>(remainders, x);
      const T value = old + due;
      write(value, values, x);
      write(due - (value - old), remainders, x);
    });
  }
};

/// Sets the medium's acceleration from the temperature.
struct ApplyBuoyancy : RowTask {
  Medium medium;
  BodyForce force;

  template <class Machine>
  LBM_INLINE void run(Index item, typename Machine::Tally& /*tally*/) const {
    using Pack = typename Machine::Pack;
    const Stretch stretch = stretch_of<Machine>(item);
    for_share<Machine, Pack>(item, stretch, [&](int x) {
      const Triple<Pack> acceleration = force.at<Pack>(stretch.row + x);
      LBM_UNROLL
      for (int axis = 0; axis < 3; ++axis) {
        if (force.buoyancy[axis] != 0) medium.accelerate(stretch.row + x, axis, acceleration[axis]);
      }
    });
  }
};

/// Adds the present values to their means.
struct AverageScalars : RowTask {
  static constexpr bool reads_flow = false;

  /// This sample's weight over that of all.
  float share;
  /// From -1/2 to 1/2, and spread evenly over the samples. Rounding with it has no bias, so a float holds the
  /// mean of millions.
  float dither;

  template <class Machine>
  LBM_INLINE void run(Index item, typename Machine::Tally& /*tally*/) const {
    using T = typename Machine::Pack;
    const Stretch stretch = stretch_of<Machine>(item);
    for (int scalar = 0; scalar < scalars.scalar_count; ++scalar) {
      const float* const values = scalars.array(scalars.value(scalar)) + stretch.row;
      float* const means = scalars.array(scalars.mean(scalar)) + stretch.row;
      for_share<Machine, T>(item, stretch, [&](int x) {
        const T mean = read_floats<T>(means, x);
        // The spacing of the floats just below the mean.
        const T spacing = power_of_two_below(abs(mean) * T(1 - 0x1p-24)) * T(0x1p-23);
        write(mean + fma(T(share), read_floats<T>(values, x) - mean, T(dither) * spacing), means, x);
      });
    }
  }
};

}  // namespace lbm
