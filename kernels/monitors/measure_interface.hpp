#pragma once

#include "kernels/monitors/measure_links.hpp"
#include "kernels/refinement/exchange_populations.hpp"

namespace lbm {

/// Where a wall crosses an interface, some parcels meet it that no cut link counts, and some that one counts
/// do not. This adds the momentum that the air lost in that way in the last step to the wall's force.
struct MeasureInterface : RimLinkTask {
  const RimCell* cells;
  CellMap map;
  /// The rim cells that have cut links.
  Boundary walled;
  Cell origin;
  PatchTotals<ExactSum>* totals;

  template <class Machine>
  LBM_INLINE void run(Index item, typename Machine::Tally& tally) const {
    const RimCell& cell = cells[links[item].cell];
    if (cell.walled == RimCell::none) return;
    const BoundaryCell& wall = walled.cells[cell.walled];
    const int j = links[item].direction;
    const double momentum = lost_along(static_cast<const typename Machine::Real*>(values), item);
    const Index cut = contains(wall.cut, j) ? wall.link_along(j) : wall.first_link;
    add_to_patch({{component(j, 0) * momentum, component(j, 1) * momentum, component(j, 2) * momentum}},
                 origin + map.cell_at(cell.offset), totals[walled.links[cut].patch], tally);
  }

 private:
  template <class Real>
  LBM_INLINE double lost_along(const Real* numbers, Index number) const {
    const RimLink link = links[number];
    const auto reflection = reflection_of<double>(link);
    double lost = (link.end == RimLink::End::at_wall ? 1 : 2) * double{numbers[slots.kept(number)]};
    for (Index n = link.first_parcel; n < Index{link.first_parcel} + link.parcels; ++n) {
      const ParcelTarget target = targets[n];
      const double offered = per_child * double{numbers[slots.entering(target.half, target.port)]};
      const double returned =
          per_child * double{numbers[slots.leaving(target.returning_half(), target.port)]};
      lost += 2 * (starts[n].bounces != 0 ? offered + returned : reflection * returned);
      if (link.end == RimLink::End::at_wall) lost -= offered;
    }
    return lost;
  }
};

/// Adds what closed ports took in the last two fine steps, in the coarse level's units.
struct MeasureClosedPorts {
  const ClosedPort* ports;
  Index count;
  InterfaceSlots slots;
  const void* values;
  float per_child;
  PatchTotals<ExactSum>* totals;

  template <class Machine>
  LBM_INLINE Index items() const {
    return count;
  }

  template <class Machine>
  LBM_INLINE void run(Index item, typename Machine::Tally& tally) const {
    const auto [port, patch, i, parent] = ports[item];
    const auto* const numbers = static_cast<const typename Machine::Real*>(values);
    const double momentum =
        -2 * per_child * (double{numbers[slots.leaving(0, port)]} + numbers[slots.leaving(1, port)]);
    add_to_patch({{component(i, 0) * momentum, component(i, 1) * momentum, component(i, 2) * momentum}},
                 parent, totals[patch], tally);
  }
};

}  // namespace lbm
