#pragma once

#include "kernels/scalars/particles.hpp"

namespace lbm {

/// Adds to a scalar's change what boundaries and zones bring, and sums that for each of them.
struct ApplyScalarSources {
  static constexpr bool reads_flow = false;

  ScalarField scalars;
  const Clock* clock;
  SiteList list;
  int scalar;
  /// This scalar's, by condition.
  const LatticeScalarRule* rules;
  LevelBudgets condition_budgets;
  SiteSums* sums;
  TimeTableView time_table;
  int steps;
  /// One over the scalar's scale.
  double per_scale;
  ThermalAir air;
  /// Of a particle.
  Drift drift;
  float relaxation_time;
  /// By wall element. The sums are null in a trial step.
  const float* element_temperatures;
  FilmSums* film_sums;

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
      const ConditionSite& site = list.sites[n];
      if (site.condition < 0) continue;
      const LatticeScalarRule& rule = rules[site.condition];
      SiteSums& sum = sums[site.condition];
      if (site.kind == SiteKind::open_face) {
        const float inflow = list.masses[n];
        const float passing =
            inflow >= 0 && rule.kind == LatticeScalarRule::Kind::inflow_value ? supplied(site) : own;
        const float fallen = own * greater(fall_through(site) - greater(inflow, 0.0F), 0.0F);
        change += lesser(inflow / mass, 1.0F) * (passing - own) - fallen / mass;
        // Where nothing flows, all of a port's cells count alike.
        const double traffic = 1024 * double{abs(inflow)} + 0x1p-14;
        tally.add(sum.amount, ExactSum::of(per_scale * inflow * passing - per_scale * fallen));
        tally.add(sum.mass, ExactSum::of(inflow));
        tally.add(sum.mass_out, ExactSum::of(greater(-inflow, 0.0F)));
        tally.add(sum.carried, ExactSum::of(per_scale * traffic * passing));
        tally.add(sum.traffic, ExactSum::of(traffic));
      } else if (const float amount = brought(site, at, own + change, mass); amount != 0) {
        change += amount / mass;
        if (!site.is_foreign) tally.add(sum.amount, ExactSum::of(per_scale * amount));
      }
    }
    scalars.array(ScalarField::change)[at] = change;
  }

 private:
  LBM_INLINE float given(const ConditionSite& site) const {
    return time_table.at(rules[site.condition].given, site.number, *clock, clock->step - steps, steps);
  }

  LBM_INLINE float supplied(const ConditionSite& open_face) const {
    const LatticeScalarRule& rule = rules[open_face.condition];
    return given(open_face) +
           (rule.intake < 0 ? 0 : rule.passing * static_cast<float>(condition_budgets.value(rule.intake)));
  }

  /// Out of the air, if that stood still.
  LBM_INLINE float fall_through(const ConditionSite& open_face) const {
    float fall = 0;
    LBM_UNROLL
    for (int face = 0; face < face_count; ++face) {
      if (contains(open_face.links, along(face_axis(face), face_sign(face))))
        fall += greater(drift.out_of(face), 0.0F);
    }
    return fall;
  }

  LBM_INLINE float brought(const ConditionSite& site, Index at, float value, float mass) const {
    const LatticeScalarRule& rule = rules[site.condition];
    if (site.kind == SiteKind::filter_face)
      return rule.passing == 1 ? 0 : (rule.passing - 1) * through_gate(site.face, at);
    if (rule.kind == LatticeScalarRule::Kind::none) return 0;
    const float exposure = static_cast<float>(steps) * site.weight;
    if (rule.kind == LatticeScalarRule::Kind::deposit) return -deposited(site, at, value, mass, exposure);
    if (site.kind == SiteKind::landing) return 0;
    const auto stretch = static_cast<float>(clock->stretch);
    if (rule.kind == LatticeScalarRule::Kind::source) return stretch * exposure * given(site);
    const bool is_coupled = rule.kind == LatticeScalarRule::Kind::coupled;
    if (is_coupled && (site.element < 0 || site.is_foreign)) return 0;
    const float difference = (is_coupled ? element_temperatures[site.element] : given(site)) - value;
    const float conductance =
        exposure * (rule.kind == LatticeScalarRule::Kind::robin
                        ? stretch * rule.conductance
                        : film_conductance(air, site.film, stream_at(site), difference));
    // Implicit, so that a cell right at the wall does not overshoot.
    const float amount = difference * conductance * mass / (mass + conductance);
    if (is_coupled && film_sums != nullptr)
      film_sums[site.element].add_atomically(amount, conductance * mass / (mass + conductance));
    return amount;
  }

  /// What falls onto the wall is what Settle would have moved on, so a uniform cloud stays so over any floor.
  LBM_INLINE float deposited(const ConditionSite& site, Index at, float value, float mass,
                             float exposure) const {
    const float landed = drift.onto_wall(site.face, site.normal) * scalars.array(scalars.value(scalar))[at];
    if (site.kind == SiteKind::landing) return site.weight * landed;
    const float friction = site.film.law.friction(stream_at(site).along, air.viscosity);
    const float conductance = exposure * greater(air.diffusivity / site.film.distance,
                                                 deposition_speed(air, relaxation_time, friction));
    return landed + (mass * value - landed) * conductance / (mass + conductance);
  }

  /// What Advect and Settle have let in, by flow and by diffusion. Cells at a gate are flat.
  LBM_INLINE float through_gate(int face, Index at) const {
    const int axis = face_axis(face);
    const CellMap& cells = scalars.cells;
    const Index other = cells.offset(cells.grid.follow(cells.cell_at(at), along(axis, face_sign(face))).cell);
    const float* const fluxes = scalars.array(ScalarField::first_flux + axis);
    const float* const values = scalars.array(scalars.value(scalar));
    const float* const eddy = scalars.array(ScalarField::eddy_diffusivity);
    const float inflow = face_sign(face) < 0 ? fluxes[other] : -fluxes[at];
    const float conductance =
        face_conductance(static_cast<float>(steps) * air.diffusivity, eddy[at], eddy[other]);
    return fma(greater(inflow, 0.0F) + greater(-drift.out_of(face), 0.0F), values[other],
               conductance * greater(values[other] - values[at], 0.0F));
  }

  LBM_INLINE FilmStream stream_at(const ConditionSite& wall) const {
    const auto momentum = [&](int axis) {
      return scalars.array(ScalarField::first_momentum + axis)[wall.film.sample];
    };
    return wall.stream({momentum(0), momentum(1), momentum(2)}, clock->drive());
  }
};

/// Ends a step of the transport: books the sums, of all scalars and conditions.
struct UpdateBudgets {
  static constexpr bool reads_flow = false;

  const Clock* clock;
  ConditionBudget* condition_budgets;
  SiteSums* sums;
  const double* scales;
  int scalar_count, condition_count;
  int steps;
  /// The side of the level's cell over the coarsest's.
  double area_share;
  /// Whether the step was only a look at the start, which changed nothing.
  bool is_trial;

  template <class Machine>
  LBM_INLINE Index items() const {
    return Index{scalar_count} * condition_count;
  }

  template <class Machine>
  LBM_INLINE void run(Index item, typename Machine::Tally& /*tally*/) const {
    if (clock->has_stopped) return;
    const SiteSums sum = sums[item];
    sums[item] = {};
    ConditionBudget& condition_budget = condition_budgets[item];
    const double scale = scales[item / condition_count];
    condition_budget.rate = scale * sum.amount.value() / (steps * clock->stretch);
    if (sum.traffic.value() > 0) condition_budget.value = scale * sum.carried.value() / sum.traffic.value();
    condition_budget.traffic = area_share * sum.traffic.value();
    if (is_trial) return;
    condition_budget.total += scale * sum.amount.value();
    condition_budget.mass += sum.mass.value();
    condition_budget.mass_out += sum.mass_out.value();
    condition_budget.mass_steps += steps * clock->stretch * condition_budget.mass;
  }
};

}  // namespace lbm
