// The tasks that turn rotors and find their blades' loads. ApplyMomentumSources puts those on the air.
#pragma once

#include "kernels/flow/medium.hpp"
#include "kernels/grid/field.hpp"
#include "kernels/zones/rotor_models.hpp"

namespace lbm {

/// Sums the air round each element, a row of cells at a time.
struct SampleBlades {
  Field field;
  Medium medium;
  const Clock* clock;
  Rotors rotors;
  const BladeElement* elements;
  int element_count;
  /// The cells along each side of a cube that holds the widest Gaussian.
  int side;
  /// In the whole grid: the rank's own cells, and the field's first one.
  Box own;
  Cell origin;
  ElementSums* sums;

  template <class Machine>
  LBM_INLINE Index items() const {
    return Index{element_count} * side * side;
  }

  template <class Machine>
  LBM_INLINE void run(Index item, typename Machine::Tally& tally) const {
    using Real = typename Machine::Real;
    if (clock->has_stopped) return;
    const Index number = item / side / side;
    const BladeElement& element = elements[number];
    const RotorModel& rotor = rotors.models[element.rotor];
    Heading heading(rotors.states[element.rotor]);
    for (int blade = 0; blade < element.blade; ++blade) heading.go_to_next_blade(rotor);
    const Triple<float> ahead = heading.ahead(rotor);
    Triple<double> centre;
    Cell cell{0, static_cast<int>(item % side), static_cast<int>(item / side % side)};
    LBM_UNROLL
    for (int a = 0; a < 3; ++a) {
      centre[a] = rotor.hub[a] + rotor.radius_of(element.place) * heading.outwards(rotor)[a];
      cell[a] += static_cast<int>(::floor(centre[a])) + 1 - side / 2;
    }
    ElementSums row;
    for (int n = 0; n < side; ++n, ++cell[0]) {
      const Triple<float> way{static_cast<float>(cell[0] - centre[0]),
                              static_cast<float>(cell[1] - centre[1]),
                              static_cast<float>(cell[2] - centre[2])};
      const float weight = rotor.gaussian(inner_product(way, way));
      if (weight == 0 || !own.holds(cell)) continue;
      const Index at = field.cells.offset(cell - origin);
      if (field.mask.is_solid(at)) continue;
      const Triple<Real> u = air_velocity(typename Machine::View(field).load(at), medium.local<Real>(at));
      row.weight.add(weight);
      row.axial_speed.add(weight * inner_product(rotor.axis, u));
      row.swirl_speed.add(weight * inner_product(ahead, u));
    }
    if (row.weight.value() == 0) return;
    tally.add(sums[number].weight, row.weight);
    tally.add(sums[number].axial_speed, row.axial_speed);
    tally.add(sums[number].swirl_speed, row.swirl_speed);
  }
};

/// Takes each rotor through a step.
struct TurnRotors {
  static constexpr bool reads_flow = false;

  const Clock* clock;
  TimeTableView time_table;
  Rotors rotors;
  int count;

  template <class Machine>
  LBM_INLINE Index items() const {
    return count;
  }

  template <class Machine>
  LBM_INLINE void run(Index item, typename Machine::Tally& /*tally*/) const {
    if (clock->has_stopped) return;
    const RotorModel& rotor = rotors.models[item];
    const double drive = clock->drive();
    const auto given = [&](const TimeTableEntry& entry) {
      return drive * time_table.at(entry, 0, *clock, clock->step - 1);
    };
    const double speed = given(rotor.speed);
    const double angle = ::remainder(rotors.states[item].angle + speed, 2 * std::numbers::pi);
    rotors.states[item] = {
        angle, ::cos(angle), ::sin(angle), speed, drive * given(rotor.thrust), drive * given(rotor.torque)};
  }
};

/// Sets each element's load for the next step, from its air in the last.
struct LoadBlades {
  static constexpr bool reads_flow = false;

  const Clock* clock;
  Rotors rotors;
  const BladeElement* elements;
  int element_count;
  const PolarPoint* polars;
  ElementSums* sums;

  template <class Machine>
  LBM_INLINE Index items() const {
    return element_count;
  }

  template <class Machine>
  LBM_INLINE void run(Index item, typename Machine::Tally& /*tally*/) const {
    if (clock->has_stopped) return;
    const BladeElement& element = elements[item];
    const RotorModel& rotor = rotors.models[element.rotor];
    const ElementSums air = sums[item];
    sums[item] = {};
    // An element that is mostly inside a solid, as in a hub, loses its load. Beside a wall it has half of the
    // Gaussian's sum, which is pi^1.5 times the width cubed.
    const double weight = greater(air.weight.value(), 1.4 * rotor.width * rotor.width * rotor.width);
    const double per_air = air.weight.value() > 0 ? 1 / air.weight.value() : 0;

    // Backwards, the blades are their own mirror images.
    const double spin = rotors.states[element.rotor].speed;
    const double hand = spin < 0 ? -1 : 1;
    const auto through = static_cast<float>(air.axial_speed.value() * per_air);
    const auto against = static_cast<float>(
        hand * (spin * rotor.radius_of(element.place) - air.swirl_speed.value() * per_air));
    const float speed = square_root(fma(through, through, against * against));
    const float inflow_angle = ::atan2f(through, against) + ::atan2f(missed_downwash(item), speed);
    const PolarPoint section = polar_at(polars + rotor.first_angle, element.twist - inflow_angle);

    const double per_coefficient = 0.5 * speed * element.chord * air.weight.value() / weight;
    const double load = per_coefficient * speed * rotor.element_length();
    const float cosine = ::cosf(inflow_angle);
    const float sine = ::sinf(inflow_angle);
    ElementState& state = rotors.loads[item];
    state.thrust = load * fma(section.lift, cosine, -section.drag * sine);
    state.pull = hand * load * fma(section.lift, sine, section.drag * cosine);
    state.per_weight = 1 / weight;
    const double last = last_circulation(item);
    (is_odd() ? state.odd_circulation : state.even_circulation) =
        last + element.relaxation * (per_coefficient * section.lift - last);
  }

 private:
  LBM_INLINE bool is_odd() const { return clock->step % 2 != 0; }
  LBM_INLINE double last_circulation(Index element) const {
    return is_odd() ? rotors.loads[element].even_circulation : rotors.loads[element].odd_circulation;
  }

  LBM_INLINE float missed_downwash(Index item) const {
    float sum = 0;
    for (int n = 0; n <= 2 * BladeElement::neighbours; ++n) {
      if (const float each = elements[item].missed_downwash[n]; each != 0)
        sum = fma(each, static_cast<float>(last_circulation(item + n - BladeElement::neighbours)), sum);
    }
    return sum;
  }
};

}  // namespace lbm
