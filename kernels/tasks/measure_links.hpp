#pragma once

#include "kernels/tasks/link_traffic.hpp"

namespace lbm {

/// What is summed over the links of a patch.
template <class T>
struct PatchTotals {
  /// Of the air on the surface. Populations lack their weights, so still air at ambient pressure exerts none.
  Triple<T> force;
  /// About the centre of cell (0, 0, 0).
  Triple<T> moment;
  T inflow;
  /// Over the links that run along an axis: on a face of the domain, one for each cell.
  T density_excess;
  T axis_links;
};

/// Sums, for each patch, what its links exchange in the coming step.
struct MeasureLinks {
  Field field;
  Medium medium;
  Boundary boundary;
  const Clock* clock;
  PatchTotals<ExactSum>* totals;

  template <class Machine>
  LBM_INLINE Index items() const {
    return LinkTraffic<Machine>::batch_count(boundary);
  }

  template <class Machine>
  LBM_INLINE void run(Index batch, typename Machine::Tally& tally) const {
    const LinkTraffic<Machine> traffic(field, medium, boundary, *clock, batch);
    for (int l = 0; l < traffic.count(); ++l) {
      const BoundaryCell cell = traffic.cell(l);
      const Cell position = field.grid.cell_at(cell.offset);
      PatchTotals<double> sum{};
      int patch = boundary.links[cell.first_link].patch;
      int number = 0;
      for (int i = 0; i < direction_count; ++i) {
        if (!contains(cell.cut, i)) continue;
        const auto crossing = traffic.cross(l, cell, i, number++);
        if (crossing.link.patch != patch) hand_in(sum, position, totals[patch], tally);
        patch = crossing.link.patch;
        const double momentum = double{crossing.leaving} + double{crossing.returning};
        for (int axis = 0; axis < 3; ++axis) sum.force[axis] += component(i, axis) * momentum;
        sum.inflow += crossing.inflow;
        if (moving_axes(i) == 1) {
          sum.density_excess += traffic.density_excess(l);
          sum.axis_links += 1;
        }
      }
      hand_in(sum, position, totals[patch], tally);
    }
  }

 private:
  /// A link's force acts along the link, so the cell's centre serves as its point of attack.
  template <class Tally>
  LBM_INLINE static void hand_in(PatchTotals<double>& sum, const Cell& position, PatchTotals<ExactSum>& total,
                                 Tally& tally) {
    for (int a = 0; a < 3; ++a) {
      const int b = (a + 1) % 3;
      const int c = (a + 2) % 3;
      tally.add(total.force[a], ExactSum::of(sum.force[a]));
      tally.add(total.moment[a], ExactSum::of(position[b] * sum.force[c] - position[c] * sum.force[b]));
    }
    tally.add(total.inflow, ExactSum::of(sum.inflow));
    tally.add(total.density_excess, ExactSum::of(sum.density_excess));
    tally.add(total.axis_links, ExactSum::of(sum.axis_links));
    sum = {};
  }
};

}  // namespace lbm
