#pragma once

#include "kernels/cut_links.hpp"
#include "kernels/field.hpp"
#include "kernels/medium.hpp"

namespace lbm {

/// Adds a cell to the sums of each outlet that one of its links along the axes ends in.
template <class Real, class Tally>
LBM_INLINE void tally_outlets(const Boundary& boundary, const BoundaryCell& cell, Real density_excess,
                              const Triple<Real>& velocity, OutletSums* sums, Tally& tally) {
  for (int face = 0; face < face_count; ++face) {
    const int direction = outward(face);
    if (!contains(cell.outlet, direction)) continue;
    const CutLink link = boundary.links[cell.link_among(bit(direction))];
    const Real loss = boundary.outlets[link.outlet()].is_opening
                          ? entry_loss(inner_product(cell.way_out(link), velocity))
                          : Real(0);
    tally.add(sums[link.outlet()].speed, ExactSum::of(inner_product(face_normal(face), velocity)));
    tally.add(sums[link.outlet()].density, ExactSum::of(density_excess + loss));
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
    tally_outlets(boundary, cell, state.density_excess(), velocity, sums, tally);
  }
};

}  // namespace lbm
