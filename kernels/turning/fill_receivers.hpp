#pragma once

#include "kernels/turning/seam.hpp"

namespace lbm {

/// A cell that takes its air from the other grid.
struct Receiver {
  Index offset;
  Triple<float> arm;
  /// The normal of a resting wall within reach of its donors, at any length; or zero.
  Triple<std::int8_t> away;
  /// Ghosts are filled too, but do not count.
  bool is_own;
};

/// Replaces the state of some cells of one grid by that of the other at the same place.
template <class Donors>
struct FillReceivers {
  static constexpr bool turns = std::same_as<Donors, RestingDonors>;

  OversetGrid grid;
  const Receiver* receivers;
  Index count;
  Donors donors;
  const FrameState* frame;
  const SeamAccount* accounts;
  const double* scales;
  /// So many of the scalars are filled too.
  int scalar_count;
  /// Null for the cells that are only shown, and not stepped. Deep in the part, those hold still air.
  SeamSums* sums;

  template <class Machine>
  LBM_INLINE Index items() const {
    return count;
  }

  template <class Machine>
  LBM_INLINE void run(Index item, typename Machine::Tally& tally) const {
    const Receiver receiver = receivers[item];
    const FramePose pose = frame->pose;
    const auto to_donors = [&](const Triple<float>& v) {
      return turns ? pose.to_rest(v) : pose.from_rest(v);
    };
    const Triple<float> away{static_cast<float>(receiver.away[0]), static_cast<float>(receiver.away[1]),
                             static_cast<float>(receiver.away[2])};
    const DonorStencil stencil(donors, to_donors(receiver.arm), to_donors(away));
    DonatedAir sum{};
    float total = 0;
    stencil.for_each([&](Index place, float weight, const Triple<float>& arm) LBM_INLINE_LAMBDA {
      sum.add(weight, donors.template air<Machine>(place, arm));
      total += weight;
    });
    DonatedAir air{total > 0 ? 0 : static_cast<float>(accounts[0].mean), {}, {}, {}};
    if (total > 0) air.add(reciprocal(total), sum);
    air.change_axes([&](const Triple<float>& v) { return turns ? pose.from_rest(v) : pose.to_rest(v); });
    const bool counts = sums != nullptr && receiver.is_own;
    if (counts) tally.add(sums[0].value, ExactSum::of(air.density_excess));
    if (sums != nullptr) air.density_excess += static_cast<float>(accounts[0].shift);

    const ScalarField& scalars = grid.scalars;
    for (int scalar = 0; scalar < scalar_count; ++scalar) {
      const float value = total > 0 ? interpolate(stencil, scalar, total) : mean_of(scalar);
      grid.scalar(receiver.offset, scalar) = value;
      scalars.array(scalars.remainder(scalar))[receiver.offset] = 0;
      if (counts) tally.add(sums[1 + scalar].value, ExactSum::of(value / scales[scalar]));
    }
    if (scalar_count > 0 && sums != nullptr) {
      scalars.array(ScalarField::mass_excess)[receiver.offset] = air.density_excess;
      scalars.array(ScalarField::slow_potential)[receiver.offset] = 0;
    }
    store<Machine>(receiver, pose, air);
  }

 private:
  LBM_INLINE float mean_of(int scalar) const {
    return static_cast<float>(scales[scalar] * accounts[1 + scalar].mean);
  }

  /// Rounding must not make a new extreme.
  LBM_INLINE float interpolate(const DonorStencil<Donors>& stencil, int scalar, float total) const {
    float sum = 0;
    float lowest = INFINITY;
    float highest = -INFINITY;
    stencil.for_each([&](Index place, float weight, const Triple<float>& /*arm*/) LBM_INLINE_LAMBDA {
      const float value = donors.scalar(place, scalar);
      sum = fma(weight, value, sum);
      lowest = lesser(lowest, value);
      highest = greater(highest, value);
    });
    return greater(lowest, lesser(highest, sum / total));
  }

  template <class Machine>
  LBM_INLINE void store(const Receiver& receiver, const FramePose& pose, DonatedAir air) const {
    using Real = typename Machine::Real;
    Triple<Real> acceleration = grid.body.at<Real>(receiver.offset);
    if constexpr (turns) {
      const Triple<float> carried = cross_product(pose.omega, receiver.arm);
      LBM_UNROLL
      for (int a = 0; a < 3; ++a) air.velocity[a] -= carried[a];
      acceleration = pose.acceleration(
          pose.pull<Real>({receiver.arm[0], receiver.arm[1], receiver.arm[2]}, acceleration),
          {air.velocity[0], air.velocity[1], air.velocity[2]});
    }
    for (int axis = 0; axis < 3 && grid.medium.varies(); ++axis)
      grid.medium.accelerate(receiver.offset, axis, acceleration[axis]);
    typename Machine::View(grid.field).store(receiver.offset, air.state(acceleration));
  }
};

}  // namespace lbm
