#pragma once

#include "kernels/boundaries/link_populations.hpp"

namespace lbm {

/// What is summed over the links of a patch.
template <class T>
struct PatchTotals {
  /// Of the air on the surface. Populations lack their weights, so still air at ambient pressure exerts none.
  Triple<T> force;
  /// About the centre of the whole grid's first cell.
  Triple<T> moment;
  T inflow;
  /// Over the links that run along an axis: on a face of the domain, one for each cell. At an outlet it is
  /// the pressure that the outlet holds, and elsewhere the one that fields and probes give.
  T pressure;
  T axis_links;
  /// The part of the force that is shear stress.
  Triple<T> friction;
};

/// A link's force acts along the link, so the cell's centre serves as its point of attack.
template <class Tally>
LBM_INLINE void add_to_patch(const PatchTotals<double>& sum, const Cell& position,
                             PatchTotals<ExactSum>& total, Tally& tally) {
  LBM_UNROLL
  for (int a = 0; a < 3; ++a) {
    const int b = (a + 1) % 3;
    const int c = (a + 2) % 3;
    tally.add(total.force[a], ExactSum::of(sum.force[a]));
    tally.add(total.friction[a], ExactSum::of(sum.friction[a]));
    tally.add(total.moment[a], ExactSum::of(position[b] * sum.force[c] - position[c] * sum.force[b]));
  }
  tally.add(total.inflow, ExactSum::of(sum.inflow));
  tally.add(total.pressure, ExactSum::of(sum.pressure));
  tally.add(total.axis_links, ExactSum::of(sum.axis_links));
}

/// Sums, for each patch, what its links exchange in the coming step. With walls, forces need the
/// ghosts filled.
struct MeasureLinks {
  Field field;
  Medium medium;
  Boundary boundary;
  const Clock* clock;
  /// Where the field's first cell lies in the whole grid.
  Cell origin;
  PatchTotals<ExactSum>* totals;
  /// If set, this takes the place of the totals: the mass that enters, for each cell and direction.
  float* inflows = nullptr;

  template <class Machine>
  LBM_INLINE Index items() const {
    return LinkPopulations<Machine>::batch_count(boundary);
  }

  template <class Machine>
  LBM_INLINE void run(Index batch, typename Machine::Tally& tally) const {
    const LinkPopulations<Machine> traffic(field, medium, boundary, *clock, batch);
    for (int l = 0; l < traffic.count(); ++l) {
      const BoundaryCell cell = traffic.cell(l);
      float* const own_inflows =
          inflows == nullptr ? nullptr : inflows + (batch * traffic.width + l) * direction_count;
      for (int i = 0; i < direction_count && own_inflows != nullptr; ++i) own_inflows[i] = 0;
      if (cell.cut == 0) continue;
      const bool is_at_junction = links_of_one_patch(cell, cell.cut) != cell.cut;
      if (traffic.only_bounces(cell) && !is_at_junction && inflows == nullptr) {
        add_cell<true>(traffic, l, cell.cut, 0, tally);
        continue;
      }
      // One round for each patch that the cell touches.
      for (Directions left = cell.cut; left != 0;) {
        const Directions some = links_of_one_patch(cell, left);
        add_cell<false>(traffic, l, some, is_at_junction ? traffic.density_excess(l) / 3.0 : 0, tally,
                        own_inflows);
        left &= ~some;
      }
    }
  }

 private:
  struct LinkSums {
    /// What a link's populations exchange with no friction, over its weight.
    double isotropic;
    double shared_pressure;
    float* own_inflows;
    PatchTotals<double> totals{};
    Triple<float> exchanged{};
  };

  /// Of some links, those with the patch of the first.
  LBM_INLINE Directions links_of_one_patch(const BoundaryCell& cell, Directions some) const {
    const int patch = boundary.links[cell.link_among(some)].patch;
    Directions found = 0;
    for (Directions left = some; left != 0; left &= left - 1)
      found |= boundary.links[cell.link_among(left)].patch == patch ? left & -left : 0;
    return found;
  }

  /// Of some links of one patch. Friction is what they exchange along the wall beyond the pressure, or under
  /// the wall model the law's stress: the steps of a staircase exchange far more than that. Most cells only
  /// bounce, and get code of their own that fits a GPU's cache.
  template <bool OnlyBounces, class Machine>
  LBM_INLINE void add_cell(const LinkPopulations<Machine>& traffic, int l, Directions some,
                           double shared_pressure, typename Machine::Tally& tally,
                           float* own_inflows = nullptr) const {
    const BoundaryCell cell = traffic.cell(l);
    const WallPiece& wall = traffic.wall(l);
    LinkSums sums{6 * double{traffic.pressure(l)} - 3 * inner_product(traffic.slip(l), traffic.slip(l)),
                  shared_pressure, own_inflows};
    PatchTotals<double>& sum = sums.totals;
    for_each_link(some, [&](int i) { add_link<OnlyBounces>(traffic, l, cell, i, sums); });
    if (own_inflows != nullptr) return;
    const Triple<float> resolved = wall.tangential(sums.exchanged);
    const WallEffect& effect = traffic.effect(l);
    const float area = wall.area * static_cast<float>(count_bits(some & wall.links)) /
                       greater(static_cast<float>(count_bits(wall.links)), 1.0F);
    // The patch of the wall's first link takes the momentum of the mass that the cell gives back.
    const double correction =
        (some & wall.links & -wall.links) != 0 ? boundary.mass_defects.correction(wall) : 0;
    LBM_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      sum.friction[axis] = fma(effect.share, area * effect.stress[axis] - resolved[axis], resolved[axis]);
      sum.force[axis] += correction * traffic.velocity(l)[axis];
    }
    add_to_patch(sum, origin + field.cells.cell_at(cell.offset),
                 totals[boundary.links[cell.link_among(some)].patch], tally);
  }

  template <bool OnlyBounces, class Machine>
  LBM_INLINE void add_link(const LinkPopulations<Machine>& traffic, int l, const BoundaryCell& cell, int i,
                           LinkSums& sums) const {
    const auto crossing = OnlyBounces ? traffic.bounce(l, i, read_entry(boundary.links + cell.link_along(i)))
                                      : traffic.cross(l, cell, i);
    if (sums.own_inflows != nullptr) sums.own_inflows[i] = static_cast<float>(crossing.whole_inflow());
    const bool is_outlet = !OnlyBounces && moving_axes(i) == 1 && contains(cell.outlet, i);
    add(i, crossing,
        is_outlet ? traffic.outlet_cell(l, cell).density_at(cell.outward_normal(crossing.link)) / 3.0
                  : traffic.pressure(l),
        sums.shared_pressure, sums.totals);
    if (!contains(traffic.wall(l).links, i)) return;
    const double moved = double{crossing.slip} - double{crossing.inflow};
    const auto momentum = static_cast<float>(double{crossing.leaving} + double{crossing.returning} -
                                             weight(i) * sums.isotropic - moved * moved * (0.25 / weight(i)));
    LBM_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      if (component(i, axis) != 0) sums.exchanged[axis] += static_cast<float>(component(i, axis)) * momentum;
    }
  }

  /// Where patches meet, a diagonal link has the pressure on both. So `shared_pressure` is taken off all
  /// links, and put on the cell's sides.
  template <class Real>
  LBM_INLINE static void add(int direction, const Crossing<Real>& crossing, double pressure,
                             double shared_pressure, PatchTotals<double>& sum) {
    const double momentum = double{crossing.leaving} + double{crossing.returning} +
                            shared_pressure * ((moving_axes(direction) == 1 ? 1 : 0) - 6 * weight(direction));
    LBM_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      if (component(direction, axis) != 0) sum.force[axis] += component(direction, axis) * momentum;
    }
    sum.inflow += crossing.whole_inflow();
    if (moving_axes(direction) != 1) return;
    sum.pressure += pressure;
    sum.axis_links += 1;
  }
};

}  // namespace lbm
