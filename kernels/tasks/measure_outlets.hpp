#pragma once

#include "kernels/cut_links.hpp"
#include "kernels/field.hpp"
#include "kernels/medium.hpp"

namespace lbm {

/// Adds a cell to the sums of each outlet that its `outlet` directions pass straight through.
template <class Real, class Tally>
LBM_INLINE void tally_outlets(Directions outlet, Real density_excess, const Triple<Real>& velocity,
                              OutletSums* sums, Tally& tally) {
  for (int face = 0; face < face_count; ++face) {
    if (!contains(outlet, along(face_axis(face), face_sign(face)))) continue;
    tally.add(sums[face].speed, ExactSum::of(outward_speed(face, velocity)));
    tally.add(sums[face].density, ExactSum::of(density_excess));
  }
}

/// Gives the sums that ExchangeLinks would, but before the sweep: ranks can then add them up while it runs.
struct MeasureOutlets {
  Field field;
  Medium medium;
  Boundary boundary;
  OutletSums* sums;

  template <class Machine>
  LBM_INLINE Index items() const {
    return boundary.cell_count;
  }

  template <class Machine>
  LBM_INLINE void run(Index item, typename Machine::Tally& tally) const {
    const BoundaryCell cell = boundary.cells[boundary.first_cell + item];
    if (cell.outlet == 0) return;
    const auto state = typename Machine::View(field).load(cell.offset);
    const auto velocity = air_velocity(state, medium.local<typename Machine::Real>(cell.offset));
    tally_outlets(cell.outlet, state.density_excess(), velocity, sums, tally);
  }
};

}  // namespace lbm
