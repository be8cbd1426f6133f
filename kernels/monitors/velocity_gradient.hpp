// The velocity's gradient, and the stress that follows from it. Ghosts must be filled for it.
#pragma once

#include "kernels/boundaries/cut_links.hpp"
#include "kernels/flow/transfer.hpp"

namespace lbm {

/// Entry [a][b] is the derivative of component b along axis a. Central differences; one-sided next to a
/// surface, a closed side or another level. `cuts` has the cut links of each boundary cell.
template <class Machine>
LBM_INLINE Triple<Triple<typename Machine::Real>> velocity_gradient(const Field& field,
                                                                    const Directions* cuts,
                                                                    const Cell& cell) {
  using Real = typename Machine::Real;
  const Index offset = field.cells.offset(cell);
  const CellGroup group = field.mask.groups[group_of(offset)];
  const int place = place_in_group(offset);
  Directions cut = 0;
  if ((group.boundary >> place & 1U) != 0) {
    cut = cuts[group.boundary_number(place)];
    for (int face = 0; face < face_count; ++face) {
      if (field.mask.is_solid(field.cells.offset(field.cells.grid.follow(cell, outward(face)).cell)))
        cut |= bit(outward(face));
    }
  }
  const Cumulants<Real> centre = typename Machine::View(field).load(offset);
  Triple<Triple<Real>> gradient{};
  for (int axis = 0; axis < 3; ++axis) {
    const Real scale = contains(cut, along(axis, -1)) || contains(cut, along(axis, 1)) ? Real(1) : Real(0.5);
    for (int sign = -1; sign <= 1; sign += 2) {
      if (contains(cut, along(axis, sign))) continue;
      const Arrival next = field.cells.grid.follow(cell, along(axis, sign));
      const Cumulants<Real> state = typename Machine::View(field).load(field.cells.offset(next.cell));
      const bool mirrored = next.direction != along(axis, sign);
      LBM_UNROLL
      for (int a = 0; a < 3; ++a) {
        const Real u = mirrored && a == axis ? -state.velocity(a) : state.velocity(a);
        gradient[axis][a] += scale * Real(sign) * (u - centre.velocity(a));
      }
    }
  }
  return gradient;
}

/// Copies a field in equilibrium to `to`, with the shear stress that belongs to its velocity. Without it the
/// stress would ring for thousands of steps at a low viscosity.
struct AddStress : CellTask {
  const Directions* cuts;
  Field to;

  template <class Machine>
  LBM_INLINE void run(Index item, typename Machine::Tally& /*tally*/) const {
    using Real = typename Machine::Real;
    const Index at = offset(item);
    Cumulants<Real> state = typename Machine::View(field).load(at);
    if (!field.mask.is_solid(at)) {
      const auto gradient = velocity_gradient<Machine>(field, cuts, selection.cell(item));
      const Real dilation = gradient[0][0] + gradient[1][1] + gradient[2][2];
      const Real per_strain = Real(-1) / (3 * (2 - medium.local<Real>(at).rates.two_minus_omega));
      LBM_UNROLL
      for (int a = 0; a < 3; ++a) {
        const int b = (a + 1) % 3;
        state[2 * place_value(a)] = per_strain * 2 * (gradient[a][a] - dilation / 3);
        state[place_value(a) + place_value(b)] = per_strain * (gradient[a][b] + gradient[b][a]);
      }
    }
    typename Machine::View(to).store(at, state);
  }
};

}  // namespace lbm
