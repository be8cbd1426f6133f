// The tasks with which a coarse level prepares two steps of the finer one.
#pragma once

#include "kernels/boundaries/link_populations.hpp"
#include "kernels/refinement/exchange_populations.hpp"

namespace lbm {

/// Notes the density and the velocity of some coarse cells, and then the means of the children of some
/// covered ones.
struct SampleForSlopes {
  Field coarse, fine;
  Medium coarse_medium, fine_medium;
  /// Of a covered one, its first child.
  const Cell* cells;
  Index coarse_count, count;
  Cell ratio;
  InterfaceSlots slots;
  void* values;

  template <class Machine>
  LBM_INLINE Index items() const {
    return count;
  }

  template <class Machine>
  LBM_INLINE void run(Index item, typename Machine::Tally& /*tally*/) const {
    using Real = typename Machine::Real;
    const bool is_covered = item >= coarse_count;
    const Field& field = is_covered ? fine : coarse;
    const Medium& medium = is_covered ? fine_medium : coarse_medium;
    const Cell size = is_covered ? ratio : Cell{1, 1, 1};
    std::array<Real, InterfaceSlots::per_sample> sum{};
    for (int z = 0; z < size[2]; ++z) {
      for (int y = 0; y < size[1]; ++y) {
        const Index first = field.cells.offset(cells[item] + Cell{0, y, z});
        for (Index at = first; at < first + size[0]; ++at) {
          const Cumulants<Real> state = typename Machine::View(field).load(at);
          const Triple<Real> u = air_velocity(state, medium.local<Real>(at));
          sum = {sum[0] + state.density_excess(), sum[1] + u[0], sum[2] + u[1], sum[3] + u[2]};
        }
      }
    }
    LBM_UNROLL
    for (int n = 0; n < InterfaceSlots::per_sample; ++n)
      static_cast<Real*>(values)[slots.sample(item) + n] = sum[n] / Real(size[0] * size[1] * size[2]);
  }
};

/// Notes what the cut links of the rim cells take out of a population in this step, were they plain
/// bounce-back. The ghosts must be filled.
struct MeasureWallTerms {
  Field field;
  Medium medium;
  Boundary boundary;
  const Clock* clock;
  InterfaceSlots slots;
  void* values;

  template <class Machine>
  LBM_INLINE Index items() const {
    return LinkPopulations<Machine>::batch_count(boundary);
  }

  template <class Machine>
  LBM_INLINE void run(Index batch, typename Machine::Tally& tally) const {
    using Real = typename Machine::Real;
    if (clock->has_stopped) return;
    const LinkPopulations<Machine> traffic(field, medium, boundary, *clock, batch);
    for (int l = 0; l < traffic.count(); ++l) {
      const BoundaryCell cell = traffic.cell(l);
      Real* const terms = static_cast<Real*>(values) + slots.wall_term(batch * traffic.width + l, 0);
      Real gain = 0;
      for (int i = 0; i < direction_count; ++i) {
        if (!contains(cell.cut, i)) continue;
        const Crossing<Real> crossing = traffic.cross(l, cell, i);
        terms[i] = crossing.slip - crossing.inflow;
        gain = fma(Real(crossing.open.net_share()), crossing.slip, gain);
      }
      if (gain != 0) tally.add(boundary.mass_defects.present[traffic.wall(l).region], ExactSum::of(gain));
    }
  }
};

/// The slope from the differences to two neighbours: the least of their mean and 1.5 times each. With steeper
/// ones, still air at a staircase makes a wind of its own.
template <class T>
LBM_INLINE T interface_slope(T before, T after) {
  const T lowest = lesser(T(0), T(1.5) * greater(before, after));
  const T highest = greater(T(0), T(1.5) * lesser(before, after));
  return greater(lowest, lesser(highest, T(0.5) * (before + after)));
}

/// Begins a coarse step: notes what the rim cells send, with their velocities and slopes.
struct CollideRim : BatchTask<RimCell> {
  template <class Machine>
  LBM_INLINE void run(Index item, typename Machine::Tally& /*tally*/) const {
    using Real = typename Machine::Real;
    using Pack = typename Machine::Pack;
    if (clock->has_stopped) return;
    Real* const numbers = static_cast<Real*>(values);
    const Batch<Pack> some = batch<Pack>(item);
    const Cumulants<Pack> state = typename Machine::View(from).template load<Pack>(some.offsets);
    const Local<Pack> local = medium.local<Pack>(some.offsets);
    const Triple<Pack> u = air_velocity(state, local);
    const Populations<Pack> sent = to_populations(collide(state, local));
    for (int l = 0; l < some.count; ++l) {
      const RimCell& cell = read_entry(some.cells + l);
      const Index number = item * lane_count<Pack> + l;
      const Air<Real> own{lane(state.density_excess(), l), lane(u[0], l), lane(u[1], l), lane(u[2], l)};
      const Triple<Air<Real>> slopes{slope_along(0, cell, own), slope_along(1, cell, own),
                                     slope_along(2, cell, own)};
      LBM_UNROLL
      for (int axis = 0; axis < 3; ++axis) {
        numbers[slots.velocity(axis, number)] = own[1 + axis];
        LBM_UNROLL
        for (int n = 0; n < InterfaceSlots::per_sample; ++n)
          numbers[slots.slope(axis, n, number)] = slopes[axis][n];
      }
      const LinkNumbers links(strands, number);
      for_each_link(cell.links, [&](int j) { numbers[slots.carried(links[j])] = lane(sent[j], l); });
    }
  }

 private:
  template <class T>
  using Air = std::array<T, InterfaceSlots::per_sample>;

  /// One-sided next to a neighbour that is cut off.
  template <class Real>
  LBM_INLINE Air<Real> slope_along(int axis, const RimCell& cell, const Air<Real>& own) const {
    const std::uint32_t low = cell.neighbours[face_of(axis, -1)];
    const std::uint32_t high = cell.neighbours[face_of(axis, 1)];
    Air<Real> slope;
    LBM_UNROLL
    for (int n = 0; n < InterfaceSlots::per_sample; ++n) {
      const auto at = [&](std::uint32_t sample) {
        if (sample < RimCell::mirrored) return static_cast<const Real*>(values)[slots.sample(sample) + n];
        return sample == RimCell::mirrored && n == 1 + axis ? -own[n] : own[n];
      };
      slope[n] = low == RimCell::none || high == RimCell::none
                     ? at(high) - at(low)
                     : interface_slope(own[n] - at(low), at(high) - own[n]);
    }
    return slope;
  }
};

/// Shares out what each link carries among its parcels. Each gets the population at the middle of its own
/// fine link, F + offset . G + delay H, which makes the interface of second order.
struct OfferParcels : RimLinkTask {
  const RimCell* cells;

  template <class Machine>
  LBM_INLINE void run(Index item, typename Machine::Tally& /*tally*/) const {
    using Real = typename Machine::Real;
    Real* const numbers = static_cast<Real*>(values);
    const RimLink& link = read_entry(links + item);
    if (clock->has_stopped) return;
    const Real sent = numbers[slots.carried(item)];
    const std::array<Real, 4> rates = rates_of<Real>(link);
    const auto change = [&](int x, int y, int z, int delay) {
      return fma(Real(x), rates[0], fma(Real(y), rates[1], fma(Real(z), rates[2], Real(delay) * rates[3])));
    };
    const Real reflection = reflection_of<Real>(link);
    const Real middle =
        link.parcels == 0
            ? sent
            : sent - change(link.sums[0], link.sums[1], link.sums[2], link.sums[3]) / link.parcels;
    const Real wall_term = link.end == RimLink::End::at_wall
                               ? numbers[slots.wall_term(cells[link.cell].walled, link.direction)]
                               : Real(0);
    // Counted from what the link sends, so that a uniform stream meets no rounding.
    Real excess = 0;
    Real made = 0;
    for (int n = 0; n < link.parcels; ++n) {
      const ParcelTarget& target = read_entry(targets + link.first_parcel + n);
      const ParcelStart& start = read_entry(starts + link.first_parcel + n);
      Real offered = middle + change(start.x, start.y, start.z, target.half != 0 ? 1 : -1);
      if (start.bounces != 0) offered -= wall_term;
      offered = fma(reflection, offered, offered);
      numbers[slots.entering(target.half, target.port)] = offered;
      excess += offered - sent;
      made += start.bounces != 0 ? -wall_term : wall_term;
    }
    const Real share = Real(per_child) * link.parcels;
    const Real bounced = Real(per_child) * link.bounced * sent;
    const Real taken = fma(share, sent, Real(per_child) * excess);
    numbers[slots.kept(item)] = link.end == RimLink::End::in_fine
                                    ? fma(Real(1) - share, sent, -Real(per_child) * excess)
                                : link.end == RimLink::End::at_wall ? fma(Real(per_child), made, -taken)
                                                                    : bounced;
    if (link.end == RimLink::End::in_coarse) numbers[slots.withheld(item)] = taken + bounced;
  }

 private:
  /// For a quarter of a cell or of a step: G, the slopes of an equilibrium population along the three axes,
  /// and H, its change along its own way.
  template <class Real>
  LBM_INLINE std::array<Real, 4> rates_of(const RimLink& link) const {
    const Real* const numbers = static_cast<const Real*>(values);
    const auto dot = [](const Triple<Real>& a, const Triple<Real>& b) {
      return fma(a[0], b[0], fma(a[1], b[1], a[2] * b[2]));
    };
    Triple<Real> c;
    Triple<Real> u;
    Real quarter(weight(rest_direction) / 4);
    LBM_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      c[axis] = Real(component(link.direction, axis));
      u[axis] = numbers[slots.velocity(axis, link.cell)];
      if (c[axis] != 0) quarter *= Real(weight(along(0, 1)) / weight(rest_direction));
    }
    const Real per_density = fma(Real(3), dot(c, u), Real(1));
    std::array<Real, 4> rates;
    Triple<Real> stretch;
    Real divergence = 0;
    LBM_UNROLL
    for (int b = 0; b < 3; ++b) {
      const auto slope = [&](int n) { return numbers[slots.slope(b, n, link.cell)]; };
      const Triple<Real> of_velocity{slope(1), slope(2), slope(3)};
      stretch[b] = dot(c, of_velocity);
      divergence += of_velocity[b];
      rates[b] =
          quarter * fma(per_density, fma(Real(3), stretch[b], slope(0)), Real(-3) * dot(u, of_velocity));
    }
    rates[3] = quarter * fma(Real(3), dot(c, stretch), -divergence);
    return rates;
  }
};

}  // namespace lbm
