// The tasks that correct the sweeps of two levels where they meet.
#pragma once

#include "kernels/base/clock.hpp"
#include "kernels/flow/medium.hpp"
#include "kernels/grid/field.hpp"
#include "kernels/refinement/interface.hpp"

namespace lbm {

/// A task that takes as many listed cells at a time as the machine has lanes.
template <class Entry>
struct BatchTask {
  Field from;
  Medium medium;
  const Clock* clock;
  const Entry* cells;
  Index count;
  const Strand* strands;
  InterfaceSlots slots;
  void* values;

  template <class Machine>
  LBM_INLINE Index items() const {
    return ceil_div<Index>(count, lane_count<typename Machine::Pack>);
  }

  template <class Pack>
  struct Batch {
    const Entry* cells;
    int count;
    Scattered<Pack> offsets;
  };

  template <class Pack>
  LBM_INLINE Batch<Pack> batch(Index item) const {
    constexpr int width = lane_count<Pack>;
    Batch<Pack> some{cells + item * width,
                     width == 1 ? 1 : static_cast<int>(lesser<Index>(width, count - item * width)),
                     {}};
    for (int l = 0; l < width; ++l) some.offsets[l] = some.cells[lesser(l, some.count - 1)].offset;
    return some;
  }
};

/// Corrects a fine step at the border cells: notes what leaves each port, and gives it what has been offered.
struct ExchangeAtPorts : BatchTask<BorderCell> {
  Field to;
  const float* reflections;
  int half;

  template <class Machine>
  LBM_INLINE void run(Index item, typename Machine::Tally& /*tally*/) const {
    using Real = typename Machine::Real;
    using Pack = typename Machine::Pack;
    if (clock->has_stopped) return;
    const Batch<Pack> some = batch<Pack>(item);
    const Real* const entering = static_cast<const Real*>(values) + slots.entering(half, 0);
    Real* const leaving = static_cast<Real*>(values) + slots.leaving(half, 0);
    std::array<BorderCell, lane_count<Pack>> border;
    for (int l = 0; l < some.count; ++l) border[l] = read_entry(some.cells + l);
    // All loads come before the first store, so that none waits for another.
    const Cumulants<Pack> state = typename Machine::View(from).template load<Pack>(some.offsets);
    Populations<Pack> change{};
    for (int l = 0; l < some.count; ++l) {
      prefetch(to.mask.groups + group_of(some.offsets[l]));
      const LinkNumbers ports(strands, item * lane_count<Pack> + l);
      for_each_link(border[l].ports, [&](int i) { set_lane(change[i], l, entering[ports[i]]); });
    }
    const Populations<Pack> sent = to_populations(collide(state, medium.local<Pack>(some.offsets)));
    for (int l = 0; l < some.count; ++l) {
      const LinkNumbers ports(strands, item * lane_count<Pack> + l);
      for_each_link(border[l].ports, [&](int i) { leaving[ports[i]] = lane(sent[opposite(i)], l); });
      if (border[l].first_reflection == BorderCell::no_reflections) continue;
      const float* reflection = reflections + border[l].first_reflection + half;
      for_each_link(border[l].ports, [&](int i) {
        set_lane(change[i], l, fma(-Real(*reflection), lane(sent[opposite(i)], l), lane(change[i], l)));
        reflection += 2;
      });
    }
    typename Machine::View(to).correct(some.offsets, some.count, change, 0);
  }
};

/// A task with an item for each link of the rim cells.
struct RimLinkTask {
  const Clock* clock;
  const RimLink* links;
  Index count;
  const ParcelTarget* targets;
  const ParcelStart* starts;
  /// One over the number of a cell's children.
  float per_child;
  InterfaceSlots slots;
  void* values;

  template <class Machine>
  LBM_INLINE Index items() const {
    return count;
  }

  template <class Real>
  LBM_INLINE Real reflection_of(const RimLink& link) const {
    return link.end == RimLink::End::in_fine ? junction_reflection(Real(per_child) * link.parcels) : Real(0);
  }
};

/// Adds up what comes back along each link, from what the two fine steps have taken and given.
struct CollectParcels : RimLinkTask {
  template <class Machine>
  LBM_INLINE void run(Index item, typename Machine::Tally& /*tally*/) const {
    using Real = typename Machine::Real;
    Real* const numbers = static_cast<Real*>(values);
    const RimLink& link = read_entry(links + item);
    if (clock->has_stopped) return;
    Real given = 0;
    for (int n = 0; n < link.parcels; ++n) {
      const ParcelTarget target = targets[Index{link.first_parcel} + n];
      given += numbers[slots.leaving(target.returning_half(), target.port)];
    }
    given *= Real(per_child);
    given = fma(reflection_of<Real>(link), given, given);
    if (link.end == RimLink::End::in_coarse) given -= numbers[slots.withheld(link.reverse)];
    numbers[slots.carried(item)] = numbers[slots.kept(item)] + given;
  }
};

/// Corrects a coarse step at the rim cells by that.
struct CorrectRim : BatchTask<RimCell> {
  Field to;

  template <class Machine>
  LBM_INLINE void run(Index item, typename Machine::Tally& /*tally*/) const {
    using Pack = typename Machine::Pack;
    if (clock->has_stopped) return;
    const Batch<Pack> some = batch<Pack>(item);
    const auto* const carried = static_cast<const typename Machine::Real*>(values) + slots.carried(0);
    Populations<Pack> change{};
    for (int l = 0; l < some.count; ++l) {
      const RimCell& cell = read_entry(some.cells + l);
      const LinkNumbers links(strands, item * lane_count<Pack> + l);
      for_each_link(cell.links, [&](int j) { set_lane(change[opposite(j)], l, carried[links[j]]); });
    }
    typename Machine::View(to).correct(some.offsets, some.count, change, 0);
  }
};

}  // namespace lbm
