#pragma once

#include "kernels/tasks/link_traffic.hpp"

namespace lbm {

/// Corrects a sweep at the boundary cells: adds what each cut link should deliver, less what the sweep
/// delivered. A cell reads only the old state and changes only itself, so nothing races.
struct ExchangeLinks {
  Field from;
  Field to;
  Medium medium;
  Boundary boundary;
  const Clock* clock;

  template <class Machine>
  LBM_INLINE Index items() const {
    return LinkTraffic<Machine>::batch_count(boundary);
  }

  template <class Machine>
  LBM_INLINE void run(Index batch, typename Machine::Tally& tally) const {
    using Real = typename Machine::Real;
    if (clock->has_stopped) return;
    const LinkTraffic<Machine> traffic(from, medium, boundary, *clock, batch);
    Populations<typename Machine::Pack> change{};
    for (int l = 0; l < traffic.count(); ++l) {
      const BoundaryCell cell = traffic.cell(l);
      Real leak = 0;
      int number = 0;
      LBM_UNROLL
      for (int i = 0; i < direction_count; ++i) {
        if (i == rest_direction || !contains(cell.cut, i)) continue;
        const Crossing<Real> crossing = traffic.cross(l, cell, i, number++);
        set_lane(change[opposite(i)], l, crossing.returning);
        leak += (crossing.returning - crossing.leaving) - crossing.inflow;
      }
      set_lane(change[rest_direction], l, -leak);
      if (cell.outlet != 0) tally_outlets(cell.outlet, traffic.density_excess(l), traffic.velocity(l), tally);
    }
    for (int l = 0; l < traffic.count(); ++l) undo_leaks<Machine>(traffic.cell(l), l, change);
    typename Machine::View(to).correct(batch * traffic.width, traffic.offsets(), traffic.count(), change);
  }

 private:
  template <class Real, class Tally>
  LBM_INLINE void tally_outlets(Directions outlet, Real density_excess, const Triple<Real>& velocity,
                                Tally& tally) const {
    for (int face = 0; face < face_count; ++face) {
      if (!contains(outlet, along(face_axis(face), face_sign(face)))) continue;
      tally.add(boundary.outlets[face].speed_sum, ExactSum::of(outward_speed(face, velocity)));
      tally.add(boundary.outlets[face].density_sum, ExactSum::of(density_excess));
    }
  }

  /// Takes back what air on the far side of a surface has streamed through it.
  template <class Machine>
  LBM_INLINE void undo_leaks(const BoundaryCell& cell, int l,
                             Populations<typename Machine::Pack>& change) const {
    using Real = typename Machine::Real;
    if (cell.leaking == 0) return;
    const Cell position = from.grid.cell_at(cell.offset);
    for (int i = 0; i < direction_count; ++i) {
      if (!contains(cell.leaking, i)) continue;
      const Arrival source = from.grid.follow(position, i);
      const Index at = from.grid.offset(source.cell);
      const Populations<Real> emitted =
          to_populations(emit(typename Machine::View(from).load(at), medium.local<Real>(at), 0));
      // Products instead of indices, which would move the arrays out of a GPU's registers.
      Real leaked = 0;
      LBM_UNROLL
      for (int j = 0; j < direction_count; ++j) {
        leaked = fma(Real(j == opposite(source.direction)), emitted[j], leaked);
      }
      LBM_UNROLL
      for (int j = 0; j < direction_count; ++j) {
        set_lane(change[j], l, fma(Real(j == opposite(i)), -leaked, lane(change[j], l)));
      }
    }
  }
};

}  // namespace lbm
