// The tasks that find the mass which crosses each face in a step of the transport.
//
// The mean momentum of two cells is close to what the lattice moves between them, but not equal. So the
// transport keeps its own account of each cell's mass, and adds a small flux down a potential that holds that
// mass to the lattice's density. Scalars then keep their bounds and are conserved cell by cell.
#pragma once

#include "kernels/base/clock.hpp"
#include "kernels/flow/medium.hpp"
#include "kernels/scalars/conditions.hpp"
#include "kernels/scalars/face_rules.hpp"
#include "kernels/scalars/scalar_field.hpp"

namespace lbm {

/// A task that goes over all stored cells of the scalars, stretch by stretch.
struct RowTask {
  ScalarField scalars;
  const Clock* clock;

  template <class Machine>
  LBM_INLINE Index items() const {
    return scalars.cells.stretch_count() * team<Machine>();
  }

  template <class Machine>
  LBM_INLINE Stretch stretch_of(Index item) const {
    return scalars.cells.stretch(scalars.cells.is_dense() ? item / Machine::threads_per_row
                                                          : item / group_team<Machine>);
  }

  /// Calls `visit(x)` for the item's share of its stretch, with as many cells at a time as T holds.
  template <class Machine, class T, class Visit>
  LBM_INLINE void for_share(Index item, const Stretch& stretch, const Visit& visit) const {
    if (clock->has_stopped) return;
    const int first = stretch.start[0] + static_cast<int>(item & (team<Machine>() - 1)) * lane_count<T>;
    // A team that is smaller than this step has a group, which it does in one round.
    for (int x = first; x < stretch.end; x += Machine::threads_per_row * lane_count<T>) visit(x);
  }

 private:
  template <class Machine>
  static constexpr int group_team =
      Machine::threads_per_row < group_size ? Machine::threads_per_row : group_size;

  /// How many threads share a stretch: a power of two.
  template <class Machine>
  LBM_INLINE int team() const {
    return scalars.cells.is_dense() ? +Machine::threads_per_row : +group_team<Machine>;
  }
};

/// The potential is a proportional and an integral control of the surplus of mass. It is stable while
/// 12 (2 proportional_gain + integral_gain) < 4.
inline constexpr float proportional_gain = 0.1F;
inline constexpr float integral_gain = 0.08F;
inline constexpr float integral_leak = 1e-4F;

/// Takes the momentum from the flow, and sets the potential.
struct ComputeMomentum : RowTask {
  Field field;
  Medium medium;
  enum class Stage : std::uint8_t { first, later } stage;

  template <class Machine>
  LBM_INLINE void run(Index item, typename Machine::Tally& /*tally*/) const {
    using Pack = typename Machine::Pack;
    const Stretch stretch = stretch_of<Machine>(item);
    const typename Machine::View view(field);
    for_share<Machine, Pack>(item, stretch, [&](int x) {
      const Index at = stretch.row + x;
      const std::uint32_t solid = field.mask.solid(at);
      const Cumulants<Pack> state = view.template load<Pack>(at);
      const Triple<Pack> u = air_velocity(state, medium.local<Pack>(at));
      const Pack excess = zero_where(solid, state.density_excess());
      const auto get = [&](int array) { return read_floats<Pack>(scalars.array(array), at); };
      const auto put = [&](int array, Pack value) { write_floats(value, scalars.array(array), at); };
      const Pack surplus = get(ScalarField::mass_excess) - excess;
      const Pack slow =
          fma(Pack(integral_gain), surplus, Pack(1 - integral_leak) * get(ScalarField::slow_potential));
      LBM_UNROLL
      for (int axis = 0; axis < 3; ++axis)
        put(ScalarField::first_momentum + axis, zero_where(solid, fma(u[axis], excess, u[axis])));
      if (stage == Stage::first) {
        put(ScalarField::mass_excess, excess);
        put(ScalarField::potential, Pack(0));
        return;
      }
      put(ScalarField::slow_potential, slow);
      put(ScalarField::potential, fma(Pack(proportional_gain), surplus, slow));
    });
  }
};

/// Sets the fluxes and the eddy diffusivity, and moves the mass. The ghosts' momentum must be filled.
struct ComputeFaceFluxes : RowTask {
  static constexpr bool reads_flow = false;

  /// Of the flow, in this one of the transport.
  float steps;

  template <class Machine>
  LBM_INLINE void run(Index item, typename Machine::Tally& /*tally*/) const {
    using T = typename Machine::Pack;
    const ScalarField field = scalars;
    const Stretch stretch = stretch_of<Machine>(item);
    Stencil<T> cells(field, stretch);
    for_share<Machine, T>(item, stretch, [&](int x) {
      cells.move_to(x);
      const float* const potential = field.array(ScalarField::potential);
      T mass = cells.at(field.array(ScalarField::mass_excess));
      Triple<Triple<T>> gradient;
      Triple<T> fluxes;
      LBM_UNROLL
      for (int axis = 0; axis < 3; ++axis) {
        LBM_UNROLL
        for (int b = 0; b < 3; ++b) {
          const float* const momentum = field.array(ScalarField::first_momentum + b);
          const T own = cells.at(momentum);
          const T before = cells.at(momentum, axis, -1);
          const T after = cells.at(momentum, axis, 1);
          gradient[axis][b] =
              T(0.5) * (cells.if_open(axis, -1, own - before) + cells.if_open(axis, 1, after - own));
          if (b != axis) continue;
          const T push_in = cells.at(potential, axis, -1) - cells.at(potential);
          const T push_out = cells.at(potential) - cells.at(potential, axis, 1);
          fluxes[axis] = cells.if_open(axis, 1, fma(T(0.5F * steps), own + after, push_out));
          mass = mass + (cells.if_open(axis, -1, fma(T(0.5F * steps), before + own, push_in)) - fluxes[axis]);
        }
      }
      LBM_UNROLL
      for (int axis = 0; axis < 3; ++axis)
        write(fluxes[axis], field.array(ScalarField::first_flux + axis), cells.offset());
      write(mass, field.array(ScalarField::mass_excess), cells.offset());
      write(T(steps / turbulent_prandtl_number) * eddy_viscosity(gradient),
            field.array(ScalarField::eddy_diffusivity), cells.offset());
    });
  }
};

/// Adds the mass that passes the ports.
struct AddBoundaryFluxes {
  static constexpr bool reads_flow = false;

  ScalarField scalars;
  const Clock* clock;
  SiteList list;
  /// For each cell with a port and each direction, from MeasureLinks.
  const float* inflows;
  float steps;

  template <class Machine>
  LBM_INLINE Index items() const {
    return list.cell_count;
  }

  template <class Machine>
  LBM_INLINE void run(Index item, typename Machine::Tally& /*tally*/) const {
    if (clock->has_stopped) return;
    const Index at = list.offsets[item];
    for (Index n = list.starts[item]; n < list.starts[item + 1]; ++n) {
      const ConditionSite& open_face = list.sites[n];
      if (open_face.kind != SiteKind::open_face) return;
      float mass = 0;
      for (int i = 0; i < direction_count; ++i) {
        if (contains(open_face.links, i)) mass += inflows[Index{open_face.port_cell} * direction_count + i];
      }
      mass *= steps;
      // The flow is sampled, so a trace of surplus could build up. It leaves where the pressure is set.
      if (open_face.is_vent)
        mass -= scalars.array(ScalarField::potential)[at] - scalars.array(ScalarField::slow_potential)[at];
      list.masses[n] = mass;
      scalars.array(ScalarField::mass_excess)[at] += mass;
    }
  }
};

}  // namespace lbm
