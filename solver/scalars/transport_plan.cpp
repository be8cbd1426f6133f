#include "solver/scalars/transport_plan.hpp"

#include <cmath>

#include "solver/geometry/sampling.hpp"
#include "solver/scalars/open_faces.hpp"
#include "solver/scalars/rules.hpp"
#include "solver/setup/particles.hpp"

namespace lbm {
namespace {

/// Adds the scalar's rules, and returns how large its values or its sources in a step get.
double add_lattice_rules(const Setup& setup, const Ranks& ranks, int scalar, const Units& units, int level,
                         TimeTable& time_table, TransportPlan& plan) {
  const std::vector<ScalarCondition>& conditions = plan.conditions.all;
  double largest = 0;
  for (int number = 0; number < std::ssize(conditions); ++number) {
    const ScalarCondition& condition = conditions[number];
    if (condition.is_coupled && setup.is_temperature(scalar)) {
      plan.rules.push_back({LatticeScalarRule::Kind::coupled});
      continue;
    }
    const ScalarRule rule = rule_of(setup, conditions, number, scalar);
    const bool is_source = rule.kind == LatticeScalarRule::Kind::source;
    const bool is_relative = is_source || rule.intake >= 0 || rule.kind == LatticeScalarRule::Kind::none;
    const double zero = is_relative ? 0 : setup.scalars[scalar].ambient;
    const double factor = is_source ? rule.factor / units.flow_rate() : 1;
    const double per_weight = condition.weight > 0 ? 1 / condition.weight : 0;
    plan.rules.push_back(
        {rule.kind,
         time_table.add({rule.value, rule.key, condition.points, factor * (is_source ? per_weight : 1), zero},
                        level),
         static_cast<float>(rule.conductance / units.flow_rate() * per_weight),
         static_cast<float>(rule.passing), rule.intake});
    largest = std::max(
        largest,
        factor * range_of(rule.value, condition.points, time_table.horizon(), ranks).farthest_from(zero));
  }
  return largest;
}

}  // namespace

Index TransportPlan::sparse_bytes() const {
  return (interface ? interface->bytes(static_cast<int>(scalars.size())) : 0) +
         std::ssize(conditions.offsets) * Index{2 * sizeof(Index)} +
         std::ssize(conditions.sites) * Index{sizeof(ConditionSite) + sizeof(float)} +
         std::ssize(conditions.port_cells) * Index{sizeof(BoundaryCell) + direction_count * sizeof(float)};
}

TransportPlan plan_transport(const Setup& setup, const VoxelLevels& levels, int level, CellMask stepped,
                             ScalarConditions conditions, const std::vector<ZoneCells>& zones,
                             const Schedule& schedule, const Units& units, TimeTable& time_table) {
  TransportPlan plan{schedule.transport_steps, {}, {}, std::move(conditions)};
  if (setup.scalars.empty()) return plan;
  const Voxels& voxels = levels[level];
  plan.level_count = setup.level_count();
  plan.patch_count = voxels.patches().count();
  plan.faces = find_open_faces(setup, voxels, stepped, zones);
  for (ConditionSite& site : plan.conditions.sites) {
    for (float& speed : site.velocity) speed /= static_cast<float>(units.speed());
  }
  for (const ScalarCondition& condition : plan.conditions.all) {
    if (condition.is_decay()) plan.decay_condition = static_cast<int>(plan.condition_names.size());
    plan.condition_names.push_back(
        (condition.is_unnamed_wall() ? "no boundary" : condition.name) +
        (condition.patch < 0 ? "" : " at " + setup.surface_name(voxels.patches()[condition.patch].surface)));
  }

  const double buoyancy = setup.heat ? length(setup.heat->buoyancy()) / units.acceleration() : 0;
  for (int scalar = 0; scalar < std::ssize(setup.scalars); ++scalar) {
    const Scalar& carried = setup.scalars[scalar];
    const double largest =
        std::max({add_lattice_rules(setup, voxels.block.ranks, scalar, units, level, time_table, plan),
                  initial_range(setup, levels, scalar).farthest_from(carried.ambient),
                  carried.is_age ? 1e4 * units.time : 0});
    constexpr int headroom = 12;
    plan.scalars.push_back(
        {carried.name,
         carried.ambient,
         {static_cast<float>(setup.fluid.kinematic_viscosity / units.viscosity()),
          static_cast<float>(carried.diffusivity / units.viscosity()), static_cast<float>(buoyancy)},
         carried.is_age ? static_cast<float>(units.time) : 0,
         std::ldexp(1.0, headroom + (largest > 0 ? std::ilogb(largest) : 0)),
         (1 / units.speed()) * settling_velocity(setup, carried),
         carried.decay_rate * units.time,
         carried.particle ? relaxation_time(*carried.particle, setup.fluid) / units.time : 0});
  }
  return plan;
}

}  // namespace lbm
