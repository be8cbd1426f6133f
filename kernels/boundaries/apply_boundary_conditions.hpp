#pragma once

#include "kernels/boundaries/link_populations.hpp"
#include "kernels/boundaries/measure_outlets.hpp"

namespace lbm {

/// Corrects a sweep at the boundary cells: adds what each cut link should deliver, less what the sweep
/// delivered. A cell reads only the old state and changes only itself, so nothing races.
struct ApplyBoundaryConditions {
  Field from;
  Field to;
  Medium medium;
  Boundary boundary;
  const Clock* clock;
  /// Null if the outlets are measured apart.
  OutletSums* sums;

  template <class Machine>
  LBM_INLINE Index items() const {
    return LinkPopulations<Machine>::batch_count(boundary);
  }

  template <class Machine>
  LBM_INLINE void run(Index batch, typename Machine::Tally& tally) const {
    if (clock->has_stopped) return;
    const LinkPopulations<Machine> traffic(from, medium, boundary, *clock, batch);
    Populations<typename Machine::Pack> change{};
    for (int l = 0; l < traffic.count(); ++l) {
      traffic.only_bounces(traffic.cell(l)) ? bounce_all(traffic, l, change)
                                            : cross_all(traffic, l, change, tally);
    }
    if (traffic.has_walls()) model_walls(traffic, change, tally);
    std::uint32_t at_interface = 0;
    for (int l = 0; l < traffic.count(); ++l) {
      undo_leaks<Machine>(traffic.cell(l), l, change);
      at_interface |= (traffic.cell(l).is_at_interface ? 1U : 0U) << l;
    }
    typename Machine::View(to).correct(traffic.offsets(), traffic.count(), change, at_interface);
  }

 private:
  /// The same as `cross_all` for nearly all cells, in code that fits a GPU's cache. Between them the cells of
  /// a warp have links in all directions, so it takes no branches there.
  template <class Machine>
  LBM_INLINE void bounce_all(const LinkPopulations<Machine>& traffic, int l,
                             Populations<typename Machine::Pack>& change) const {
    using Real = typename Machine::Real;
    const BoundaryCell cell = traffic.cell(l);
    const CutLink* link = boundary.links + cell.first_link;
    Real leak = 0;
    LBM_UNROLL
    for (int i = 0; i < direction_count; ++i) {
      const bool is_cut = contains(cell.cut, i);
      if (i == rest_direction || (traffic.width > 1 && !is_cut)) continue;
      const Crossing<Real> crossing = traffic.bounce(l, i, is_cut ? read_entry(link++) : CutLink{});
      set_lane(change[opposite(i)], l, is_cut ? crossing.returning : 0);
      leak += is_cut ? crossing.leak() : 0;
    }
    set_lane(change[rest_direction], l, -leak);
  }

  template <class Machine>
  LBM_INLINE void cross_all(const LinkPopulations<Machine>& traffic, int l,
                            Populations<typename Machine::Pack>& change,
                            typename Machine::Tally& tally) const {
    using Real = typename Machine::Real;
    const BoundaryCell cell = traffic.cell(l);
    Real leak = 0;
    Real from_outlets = 0;
    for_each_link(cell.cut, [&](int i) {
      const Crossing<Real> crossing = traffic.cross(l, cell, i);
      set_lane(change[opposite(i)], l, crossing.returning);
      leak += crossing.leak();
      if (contains(cell.outlet, i)) from_outlets += crossing.whole_inflow();
    });
    set_lane(change[rest_direction], l, -leak);
    if (cell.outlet != 0 && sums != nullptr)
      tally_outlets(boundary, cell, from_outlets, traffic.outlet_cell(l, cell), sums, tally);
  }

  template <class Machine>
  LBM_INLINE void model_walls(const LinkPopulations<Machine>& traffic,
                              Populations<typename Machine::Pack>& change,
                              typename Machine::Tally& tally) const {
    using Real = typename Machine::Real;
    Moments<typename Machine::Pack> added{};
    bool has_any = false;
    for (int l = 0; l < traffic.count(); ++l) {
      const WallPiece& wall = traffic.wall(l);
      if (wall.links == 0) continue;
      const auto correction = static_cast<Real>(boundary.mass_defects.correction(wall));
      if (correction == 0 && !traffic.is_modelled(l)) continue;
      has_any = true;
      const float gain = wall.mass_gain(traffic.slip(l));
      if (gain != 0) tally.add(boundary.mass_defects.present[wall.region], ExactSum::of(gain));
      set_lane(change[rest_direction], l, lane(change[rest_direction], l) + (gain - correction));
      const Triple<float>& shear = traffic.shear(l);
      const Triple<Real> velocity = traffic.velocity(l);
      LBM_UNROLL
      for (int a = 0; a < 3; ++a) {
        const int b = (a + 1) % 3;
        set_lane(added[place_value(a)], l, -correction * velocity[a]);
        set_lane(added[2 * place_value(a)], l, Real{2 * shear[a] * wall.normal[a]});
        set_lane(added[place_value(a) + place_value(b)], l,
                 Real{fma(shear[a], wall.normal[b], shear[b] * wall.normal[a])});
      }
    }
    if (!has_any) return;
    const auto more = to_populations(added);
    LBM_UNROLL
    for (int i = 0; i < direction_count; ++i) change[i] = change[i] + more[i];
  }

  /// Takes back what air on the far side of a surface has streamed through it.
  template <class Machine>
  LBM_INLINE void undo_leaks(const BoundaryCell& cell, int l,
                             Populations<typename Machine::Pack>& change) const {
    using Real = typename Machine::Real;
    if (cell.leaking == 0) return;
    const Cell position = from.cells.cell_at(cell.offset);
    for (Directions left = cell.leaking; left != 0; left &= left - 1) {
      const int i = count_bits((left & -left) - 1);
      const Arrival source = from.cells.grid.follow(position, i);
      const Index at = from.cells.offset(source.cell);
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
