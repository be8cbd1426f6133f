#pragma once

#include "kernels/tasks/carry_tasks.hpp"
#include "kernels/wall_law.hpp"

namespace lbm {

/// Adds to a scalar's change what boundaries and zones bring, and sums that for each of them.
struct TouchScalar {
  static constexpr bool reads_flow = false;

  ScalarField scalars;
  const Clock* clock;
  ContactList list;
  int scalar;
  /// This scalar's, by agent.
  const Effect* effects;
  const Account* accounts;
  ContactSums* sums;
  Givens givens;
  int steps;
  /// One over the scalar's scale.
  double per_scale;
  ThermalAir air;

  template <class Machine>
  LBM_INLINE Index items() const {
    return list.cell_count;
  }

  template <class Machine>
  LBM_INLINE void run(Index item, typename Machine::Tally& tally) const {
    if (clock->has_stopped) return;
    const Index at = list.offsets[item];
    const float own = scalars.array(scalars.value(scalar))[at];
    const float mass = 1 + scalars.array(ScalarField::mass_excess)[at];
    float change = scalars.array(ScalarField::change)[at];
    for (Index n = list.starts[item]; n < list.starts[item + 1]; ++n) {
      const Contact& contact = list.contacts[n];
      const Effect& effect = effects[contact.agent];
      ContactSums& sum = sums[contact.agent];
      if (contact.kind == ContactKind::port) {
        const float inflow = list.masses[n];
        const float passing = inflow >= 0 && effect.kind == Effect::Kind::supply ? supplied(contact) : own;
        change += lesser(inflow / mass, 1.0F) * (passing - own);
        // Where nothing flows, all of a port's cells count alike.
        const double traffic = 1024 * double{abs(inflow)} + 0x1p-14;
        tally.add(sum.amount, ExactSum::of(per_scale * inflow * passing));
        tally.add(sum.mass, ExactSum::of(inflow));
        tally.add(sum.mass_out, ExactSum::of(greater(-inflow, 0.0F)));
        tally.add(sum.carried, ExactSum::of(per_scale * traffic * passing));
        tally.add(sum.traffic, ExactSum::of(traffic));
      } else if (const float amount = brought(contact, at, own + change, mass); amount != 0) {
        change += amount / mass;
        tally.add(sum.amount, ExactSum::of(per_scale * amount));
      }
    }
    scalars.array(ScalarField::change)[at] = change;
  }

 private:
  LBM_INLINE float given(const Contact& contact) const {
    return givens.at(effects[contact.agent].given, contact.site, clock->step, steps);
  }

  LBM_INLINE float supplied(const Contact& port) const {
    const Effect& effect = effects[port.agent];
    return given(port) +
           (effect.intake < 0 ? 0 : effect.passing * static_cast<float>(accounts[effect.intake].value));
  }

  LBM_INLINE float brought(const Contact& contact, Index at, float value, float mass) const {
    const Effect& effect = effects[contact.agent];
    if (contact.kind == ContactKind::gate)
      return effect.passing == 1 ? 0 : (effect.passing - 1) * through_gate(contact.face, at);
    if (effect.kind == Effect::Kind::none) return 0;
    const float exposure = static_cast<float>(steps) * contact.weight;
    if (effect.kind == Effect::Kind::source) return exposure * given(contact);
    const float difference = given(contact) - value;
    const float conductance =
        exposure * (effect.kind == Effect::Kind::conductor
                        ? effect.conductance
                        : film_conductance(air, speed_along(contact, at), contact.distance, difference));
    // Implicit, so that a cell right at the wall does not overshoot.
    return difference * conductance * mass / (mass + conductance);
  }

  /// What Advect has let in, by flow and by diffusion. Cells at a gate are flat.
  LBM_INLINE float through_gate(int face, Index at) const {
    const int axis = face_axis(face);
    const Grid& grid = scalars.grid;
    const Index other = grid.offset(grid.follow(grid.cell_at(at), along(axis, face_sign(face))).cell);
    const float* const fluxes = scalars.array(ScalarField::first_flux + axis);
    const float* const values = scalars.array(scalars.value(scalar));
    const float* const eddy = scalars.array(ScalarField::eddy_diffusivity);
    const float inflow = face_sign(face) < 0 ? fluxes[other] : -fluxes[at];
    const float conductance =
        face_conductance(static_cast<float>(steps) * air.diffusivity, eddy[at], eddy[other]);
    return fma(greater(inflow, 0.0F), values[other], conductance * greater(values[other] - values[at], 0.0F));
  }

  LBM_INLINE float speed_along(const Contact& wall, Index at) const {
    float squared = 0;
    float across = 0;
    LBM_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      const float u =
          scalars.array(ScalarField::first_momentum + axis)[at] - clock->ramp * wall.velocity[axis];
      squared = fma(u, u, squared);
      across = fma(u, wall.normal[axis], across);
    }
    return square_root(greater(fma(-across, across, squared), 0.0F));
  }
};

/// Ends a step of the transport: books the sums, of all scalars and agents.
struct CloseAccounts {
  static constexpr bool reads_flow = false;

  const Clock* clock;
  Account* accounts;
  ContactSums* sums;
  const double* scales;
  int scalar_count, agent_count;
  int steps;
  /// Whether the step was only a look at the start, which changed nothing.
  bool is_trial;

  template <class Machine>
  LBM_INLINE Index items() const {
    return Index{scalar_count} * agent_count;
  }

  template <class Machine>
  LBM_INLINE void run(Index item, typename Machine::Tally& /*tally*/) const {
    if (clock->has_stopped) return;
    const ContactSums sum = sums[item];
    sums[item] = {};
    Account& account = accounts[item];
    const double scale = scales[item / agent_count];
    account.rate = scale * sum.amount.value() / steps;
    if (sum.traffic.value() > 0) account.value = scale * sum.carried.value() / sum.traffic.value();
    if (is_trial) return;
    account.total += scale * sum.amount.value();
    account.mass += sum.mass.value();
    account.mass_out += sum.mass_out.value();
    account.mass_steps += steps * account.mass;
  }
};

}  // namespace lbm
