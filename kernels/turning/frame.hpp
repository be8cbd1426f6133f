// The frame of a grid that turns with a part. Its cells hold the velocity relative to it, along its own axes,
// and the true pressure. An `arm` is a place less a point on the axis, in cells.
#pragma once

#include <numbers>

#include "kernels/base/time_table.hpp"
#include "kernels/base/vectors.hpp"
#include "kernels/scalars/face_fluxes.hpp"

namespace lbm {

/// Air that crosses a turning lattice leaves errors of the order of omega u^3 in the third-order cumulants.
/// At air's viscosity hardly anything relaxes those, so here they keep only this share in each step.
inline constexpr double turning_third_order_share = 0.9;

struct FramePose {
  /// Row by row, the turn from the frame's axes to the resting ones.
  Triple<Triple<float>> turn;
  /// The angular velocity, and what that has gained in the last step.
  Triple<float> omega, omega_gain;

  LBM_INLINE Triple<float> to_rest(const Triple<float>& v) const {
    return {inner_product(turn[0], v), inner_product(turn[1], v), inner_product(turn[2], v)};
  }
  template <class T>
  LBM_INLINE Triple<T> from_rest(const Triple<T>& v) const {
    return {inner_product({turn[0][0], turn[1][0], turn[2][0]}, v),
            inner_product({turn[0][1], turn[1][1], turn[2][1]}, v),
            inner_product({turn[0][2], turn[1][2], turn[2][2]}, v)};
  }

  /// All but Coriolis': the body force, which is given along the resting axes, the centrifugal and Euler's.
  template <class T>
  LBM_INLINE Triple<T> pull(const Triple<T>& arm, const Triple<T>& body) const {
    const Triple<T> inwards = cross_product(omega, cross_product(omega, arm));
    const Triple<T> forwards = cross_product(omega_gain, arm);
    Triple<T> sum = from_rest(body);
    LBM_UNROLL
    for (int a = 0; a < 3; ++a) sum[a] = sum[a] - (inwards[a] + forwards[a]);
    return sum;
  }

  template <class T>
  LBM_INLINE Triple<T> acceleration(const Triple<T>& pull, const Triple<T>& velocity) const {
    const Triple<T> aside = cross_product(omega, velocity);
    return {fma(T(-2), aside[0], pull[0]), fma(T(-2), aside[1], pull[1]), fma(T(-2), aside[2], pull[2])};
  }

  /// Solves w = momentum + acceleration(pull, w) / 2. Coriolis' force from the last step's velocity would
  /// grow without bound where there is no viscosity.
  template <class T>
  LBM_INLINE Triple<T> velocity(const Triple<T>& pull, Triple<T> momentum) const {
    LBM_UNROLL
    for (int a = 0; a < 3; ++a) momentum[a] = fma(T(0.5), pull[a], momentum[a]);
    const Triple<T> once = cross_product(omega, momentum);
    const Triple<T> twice = cross_product(omega, once);
    const T share = T(reciprocal(1 + inner_product(omega, omega)));
    LBM_UNROLL
    for (int a = 0; a < 3; ++a) momentum[a] = fma(share, twice[a] - once[a], momentum[a]);
    return momentum;
  }
};

/// In radians and steps. The pose follows from the rest.
struct FrameState {
  double angle = 0, speed = 0, speed_gain = 0;
  FramePose pose{};

  /// A cell's velocity has only half of the last Euler force, so the frame is as far behind.
  LBM_INLINE double present_speed() const { return speed - speed_gain / 2; }
};

/// Follows the step that has just been counted.
struct TurnFrame {
  static constexpr bool reads_flow = false;

  const Clock* clock;
  TimeTableView time_table;
  TimeTableEntry speed;
  Triple<double> axis;
  FrameState* state;
  /// Otherwise it only sets the pose.
  bool advances;

  template <class Machine>
  LBM_INLINE Index items() const {
    return 1;
  }

  template <class Machine>
  LBM_INLINE void run(Index /*item*/, typename Machine::Tally& /*tally*/) const {
    if (clock->has_stopped) return;
    if (advances) {
      const double next = clock->drive() * time_table.at(speed, 0, *clock, clock->step - 1);
      const double before = state->present_speed();
      state->speed_gain = next - state->speed;
      state->speed = next;
      state->angle = ::remainder(state->angle + (before + state->present_speed()) / 2, 2 * std::numbers::pi);
    }
    const double cosine = ::cos(state->angle);
    const double sine = ::sin(state->angle);
    FramePose& pose = state->pose;
    for (int a = 0; a < 3; ++a) {
      const int b = (a + 1) % 3;
      const int c = (a + 2) % 3;
      pose.turn[a][a] = static_cast<float>((1 - cosine) * axis[a] * axis[a] + cosine);
      pose.turn[a][b] = static_cast<float>((1 - cosine) * axis[a] * axis[b] - sine * axis[c]);
      pose.turn[b][a] = static_cast<float>((1 - cosine) * axis[a] * axis[b] + sine * axis[c]);
      pose.omega[a] = static_cast<float>(state->present_speed() * axis[a]);
      pose.omega_gain[a] = static_cast<float>(state->speed_gain * axis[a]);
    }
  }
};

/// Sets the medium's acceleration in all cells of a turning grid.
struct ApplyFrameForces : RowTask {
  Field field;
  Medium medium;
  BodyForce body;
  const FrameState* state;
  /// Of the arms, among the stored cells.
  Triple<float> centre;

  template <class Machine>
  LBM_INLINE void run(Index item, typename Machine::Tally& /*tally*/) const {
    using Pack = typename Machine::Pack;
    using Real = typename Machine::Real;
    const Stretch stretch = stretch_of<Machine>(item);
    const FramePose pose = state->pose;
    for_share<Machine, Pack>(item, stretch, [&](int x) {
      const Index at = stretch.row + x;
      Triple<Pack> arm{Pack(0), Pack(Real(stretch.start[1]) - centre[1]),
                       Pack(Real(stretch.start[2]) - centre[2])};
      for (int l = 0; l < lane_count<Pack>; ++l) set_lane(arm[0], l, Real(x + l) - centre[0]);
      const Cumulants<Pack> air = typename Machine::View(field).template load<Pack>(at);
      const Triple<Pack> pull = pose.pull(arm, body.at<Pack>(at));
      const Triple<Pack> acceleration =
          pose.acceleration(pull, pose.velocity(pull, {air.velocity(0), air.velocity(1), air.velocity(2)}));
      LBM_UNROLL
      for (int axis = 0; axis < 3; ++axis) medium.accelerate(at, axis, acceleration[axis]);
    });
  }
};

}  // namespace lbm
