#pragma once

#include "kernels/boundaries/link_populations.hpp"

namespace lbm {

/// The density less one that an outlet holds. At an opening that is the one outside. Of an orifice it is that
/// of the room: the total pressure of air that leaves, or the static one of a jet.
template <class Real>
LBM_INLINE Real held_density(const Outlet& outlet, const Triple<float>& normal,
                             const OutletCell<Real>& cell) {
  const Triple<Real>& u = cell.velocity;
  if (outlet.orifice == 0)
    return cell.density_at(normal) + (outlet.is_opening ? loss_at(outlet, normal, u).density : Real(0));
  return cell.density_excess +
         (inner_product(normal, u) > 0 ? Real(1.5) * fma(u[0], u[0], fma(u[1], u[1], u[2] * u[2])) : Real(0));
}

/// Adds a cell to the sums of the outlets that its links end in. `inflow` is that through all of those.
template <class Real, class Tally>
LBM_INLINE void tally_outlets(const Boundary& boundary, const BoundaryCell& cell, Real inflow,
                              const OutletCell<Real>& air, OutletSums* sums, Tally& tally) {
  int last = boundary.links[cell.link_among(cell.outlet)].outlet();
  for (int face = 0; face < face_count; ++face) {
    if (!contains(cell.outlet, outward(face))) continue;
    const CutLink link = boundary.links[cell.link_along(outward(face))];
    last = link.outlet();
    tally.add(sums[last].density,
              ExactSum::of(held_density(boundary.outlets[last], cell.outward_normal(link), air)));
  }
  tally.add(sums[last].flow, ExactSum::of(-inflow));
}

/// Gives the sums that ApplyBoundaryConditions would, but before the sweep: ranks can then add them up while
/// it runs.
struct MeasureOutlets {
  Field field;
  Medium medium;
  Boundary boundary;
  const Clock* clock;
  OutletSums* sums;

  template <class Machine>
  LBM_INLINE Index items() const {
    return LinkPopulations<Machine>::batch_count(boundary);
  }

  template <class Machine>
  LBM_INLINE void run(Index batch, typename Machine::Tally& tally) const {
    constexpr int width = LinkPopulations<Machine>::width;
    Directions any = 0;
    for (Index n = batch * width; n < lesser((batch + 1) * width, boundary.cell_count); ++n)
      any |= boundary.cells[boundary.first_cell + n].outlet;
    if (any == 0) return;
    Boundary without_walls = boundary;
    without_walls.walls = nullptr;
    const LinkPopulations<Machine> traffic(field, medium, without_walls, *clock, batch);
    for (int l = 0; l < traffic.count(); ++l) {
      const BoundaryCell cell = traffic.cell(l);
      if (cell.outlet == 0) continue;
      typename Machine::Real inflow = 0;
      for_each_link(cell.outlet, [&](int i) { inflow += traffic.cross_outlet(l, cell, i).whole_inflow(); });
      tally_outlets(boundary, cell, inflow, traffic.outlet_cell(l, cell), sums, tally);
    }
  }
};

}  // namespace lbm
