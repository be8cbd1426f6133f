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
    for (int l = 0; l < some.count; ++l) {
      prefetch(entering + some.cells[l].first_port);
      prefetch(to.mask.groups + group_of(some.offsets[l]));
    }
    const Populations<Pack> sent = to_populations(collide(
        typename Machine::View(from).template load<Pack>(some.offsets), medium.local<Pack>(some.offsets)));
    Populations<Pack> change{};
    for (int l = 0; l < some.count; ++l) {
      const BorderCell cell = some.cells[l];
      std::uint32_t number = 0;
      LBM_UNROLL
      for (int i = 0; i < direction_count; ++i) {
        if (i == rest_direction || !contains(cell.ports, i)) continue;
        const Real out = lane(sent[opposite(i)], l);
        Real in = entering[cell.first_port + number];
        if (cell.first_reflection != BorderCell::no_reflections)
          in = fma(-Real(reflections[cell.first_reflection + 2 * number + half]), out, in);
        leaving[cell.first_port + number++] = out;
        set_lane(change[i], l, in);
      }
    }
    typename Machine::View(to).correct(some.offsets, some.count, change, 0);
  }
};

/// A task of the rim cells.
struct RimTask : BatchTask<RimCell> {
  const RimLink* links;
  const ParcelTarget* targets;
  /// One over the number of a cell's children.
  float per_child;
};

/// Corrects a coarse step at the rim cells, by what the two fine steps have taken and given.
struct CollectParcels : RimTask {
  Field to;

  template <class Machine>
  LBM_INLINE void run(Index item, typename Machine::Tally& /*tally*/) const {
    using Real = typename Machine::Real;
    using Pack = typename Machine::Pack;
    if (clock->has_stopped) return;
    const Batch<Pack> some = batch<Pack>(item);
    const Real* const numbers = static_cast<const Real*>(values);
    Populations<Pack> change{};
    for (int l = 0; l < some.count; ++l) {
      const RimCell& cell = some.cells[l];
      Index number = cell.first_link;
      const ParcelTarget* target = targets + cell.first_parcel;
      LBM_UNROLL
      for (int j = 0; j < direction_count; ++j) {
        if (j == rest_direction || !contains(cell.links, j)) continue;
        const RimLink link = links[number];
        Real given = 0;
        for (const ParcelTarget* const end = target + link.parcels; target != end; ++target)
          given += numbers[slots.leaving(target->returning_half(), target->port)];
        given *= Real(per_child);
        if (link.end == RimLink::End::in_fine)
          given = fma(junction_reflection(Real(per_child) * link.parcels), given, given);
        if (link.end == RimLink::End::in_coarse) given -= numbers[slots.withheld(link.reverse)];
        set_lane(change[opposite(j)], l, numbers[slots.kept(number++)] + given);
      }
    }
    typename Machine::View(to).correct(some.offsets, some.count, change, 0);
  }
};

}  // namespace lbm
