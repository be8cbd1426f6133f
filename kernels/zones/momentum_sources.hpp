#pragma once

#include "kernels/base/clock.hpp"
#include "kernels/base/vectors.hpp"
#include "kernels/flow/medium.hpp"
#include "kernels/grid/field.hpp"
#include "kernels/zones/rotor_models.hpp"
#include "kernels/zones/zone_models.hpp"

namespace lbm {

/// Sets the medium's acceleration in the cells of fans, rotors and porous media, from their present state.
struct ApplyMomentumSources {
  Field field;
  Medium medium;
  BodyForce body;
  const Clock* clock;
  const Index* offsets;
  /// Where each cell's shares begin, and those of the last one end.
  const Index* starts;
  const ZoneShare* shares;
  Index count;
  const ZoneModel* models;
  const FanState* fans;
  Rotors rotors;
  /// The zones below `summed` add to these.
  ZoneSums* sums;
  int summed;

  template <class Machine>
  LBM_INLINE Index items() const {
    return count;
  }

  template <class Machine>
  LBM_INLINE void run(Index item, typename Machine::Tally& tally) const {
    using Real = typename Machine::Real;
    if (clock->has_stopped) return;
    const Index at = offsets[item];
    const Cumulants<Real> state = typename Machine::View(field).load(at);
    const Real density = 1 + state.density_excess();
    Local<Real> local{{}, body.at<Real>(at)};
    const auto apply = [&](const ZoneShare& place, const Triple<Real>& push) {
      LBM_UNROLL
      for (int axis = 0; axis < 3; ++axis) local.acceleration[axis] += push[axis];
      if (place.zone < summed && place.is_own)
        tally.add(sums[place.zone].force, ExactSum::of(density * inner_product(place.axis, push)));
    };
    const auto stretch = static_cast<float>(clock->stretch);
    for (Index n = starts[item]; n < starts[item + 1]; ++n) {
      ZoneShare place = shares[n];
      if (const int rotor = models[place.zone].rotor; rotor >= 0) {
        const Triple<float> force = rotors.force(rotor, place.arm);
        apply(place, {force[0] / density, force[1] / density, force[2] / density});
        continue;
      }
      place.linear *= stretch;
      apply(place, zone_acceleration(place, models[place.zone], fans[place.zone], density,
                                     air_velocity(state, local)));
    }
    for (Index n = starts[item]; n < starts[item + 1]; ++n) {
      const ZoneShare& place = shares[n];
      if (place.slope == 0) continue;
      const Real push =
          blade_push(Real(stretch * place.slope), inner_product(place.axis, air_velocity(state, local)),
                     mean_speed(models[place.zone], fans[place.zone], density));
      apply(place, {push * place.axis[0], push * place.axis[1], push * place.axis[2]});
    }
    LBM_UNROLL
    for (int axis = 0; axis < 3; ++axis) medium.accelerate(at, axis, local.acceleration[axis]);
    for (Index n = starts[item]; n < starts[item + 1]; ++n) {
      const ZoneShare& place = shares[n];
      if (place.zone >= summed || !place.is_own) continue;
      const Triple<Real> u = air_velocity(state, local);
      const Real forward = greater(inner_product(place.axis, u), Real(0));
      tally.add(sums[place.zone].flow,
                ExactSum::of(place.share * density * inner_product(place.carriage, u)));
      tally.add(sums[place.zone].dynamic_pressure,
                ExactSum::of(place.share * density * forward * forward / 2));
    }
  }
};

/// Sets each fan's rise for the next step, from its flow in the last.
struct ControlFans {
  static constexpr bool reads_flow = false;

  const Clock* clock;
  const ZoneModel* models;
  const CurvePoint* points;
  TimeTableView time_table;
  FanState* fans;
  ZoneSums* sums;
  int count;

  template <class Machine>
  LBM_INLINE Index items() const {
    return count;
  }

  /// A change of the rise changes the flow at once, by the sound that it sends both ways. The control makes
  /// for the point of the curve that this would lead to, so it is stable however steep that is. It must not
  /// answer the lattice's ripples, which change sign at each step and which nothing damps.
  template <class Machine>
  LBM_INLINE void run(Index item, typename Machine::Tally& /*tally*/) const {
    constexpr double quick = 0.3;
    constexpr double slow = 0.01;
    constexpr double smoothing = 0.125;
    // A fan that is held to a flow which cannot pass must not burst the lattice.
    constexpr double strongest = 0.05;
    if (clock->has_stopped) return;
    const ZoneModel& model = models[item];
    FanState& fan = fans[item];
    const double flow = (fan.last_flow + sums[item].flow.value()) / 2;
    fan.last_flow = sums[item].flow.value();
    const double dynamic_pressure = model.is_static ? sums[item].dynamic_pressure.value() / model.area : 0;
    sums[item] = {};
    const double impedance = 2 * sound_speed / model.area;
    double error = 0;
    if (model.point_count == 0) {
      error = impedance * (clock->drive() * time_table.at(model.flow, 0, *clock, clock->step - 1) - flow);
    } else {
      const auto point = [&](int n) {
        const CurvePoint& listed = points[model.first_point + n];
        return CurvePoint{clock->stretch * listed.flow, clock->drive() * clock->stretch * listed.rise};
      };
      const double rise = fan.rise - dynamic_pressure;
      int n = 1;
      while (n + 1 < model.point_count && point(n).rise > rise + impedance * (point(n).flow - flow)) ++n;
      const CurvePoint from = point(n - 1);
      const double slope = (point(n).rise - from.rise) / (point(n).flow - from.flow);
      error = (from.rise + slope * (flow - from.flow) - rise) / (1 + abs(slope) / impedance);
    }
    fan.slow_rise = greater(-strongest, lesser(strongest, fan.slow_rise + slow * error));
    fan.rise += smoothing * (fan.slow_rise + quick * error - fan.rise);
  }
};

}  // namespace lbm
