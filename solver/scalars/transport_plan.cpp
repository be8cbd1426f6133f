#include "solver/scalars/transport_plan.hpp"

#include <cmath>

#include "solver/sampling.hpp"
#include "solver/scalars/actions.hpp"
#include "solver/scalars/heat_expectations.hpp"
#include "solver/scalars/open_faces.hpp"

namespace lbm {
namespace {

/// Adds the scalar's effects, and returns how large its values or its sources in a step get.
double add_effects(const Setup& setup, const Ranks& ranks, int scalar, const Units& units, double horizon,
                   GivenTable& givens, TransportPlan& plan) {
  const std::vector<Agent>& agents = plan.agents.all;
  double largest = 0;
  for (int number = 0; number < std::ssize(agents); ++number) {
    const Agent& agent = agents[number];
    const Action action = action_of(setup, agents, number, scalar);
    const bool is_source = action.kind == Effect::Kind::source;
    const bool is_relative = is_source || action.intake >= 0 || action.kind == Effect::Kind::none;
    const double zero = is_relative ? 0 : setup.scalars[scalar].ambient;
    const double factor = is_source ? action.factor / units.flow_rate() : 1;
    const double per_weight = agent.weight > 0 ? 1 / agent.weight : 0;
    plan.effects.push_back(
        {action.kind,
         givens.add({action.value, action.key, agent.points, factor * (is_source ? per_weight : 1), zero}),
         static_cast<float>(action.conductance / units.flow_rate() * per_weight),
         static_cast<float>(action.passing), action.intake});
    largest =
        std::max(largest, factor * range_of(action.value, agent.points, horizon, ranks).farthest_from(zero));
  }
  return largest;
}

}  // namespace

Index TransportPlan::sparse_bytes() const {
  return std::ssize(agents.offsets) * Index{2 * sizeof(Index)} +
         std::ssize(agents.contacts) * Index{sizeof(Contact) + sizeof(float)} +
         std::ssize(agents.port_cells) * Index{sizeof(BoundaryCell) + direction_count * sizeof(float)};
}

TransportPlan plan_transport(const Setup& setup, const Voxels& voxels, Agents agents,
                             const std::vector<ZoneCells>& zones, const Schedule& schedule,
                             const Units& units, GivenTable& givens) {
  TransportPlan plan{
      schedule.transport_steps, {}, schedule.averages_after.has_value(), {}, std::move(agents)};
  if (setup.scalars.empty()) return plan;
  plan.faces = find_open_faces(setup, voxels, zones);
  for (Contact& contact : plan.agents.contacts) {
    for (float& speed : contact.velocity) speed /= static_cast<float>(units.speed());
  }
  const double lift = setup.heat ? length(setup.heat->lift()) / units.acceleration() : 0;
  for (int scalar = 0; scalar < std::ssize(setup.scalars); ++scalar) {
    const Scalar& carried = setup.scalars[scalar];
    const double horizon = static_cast<double>(schedule.steps) * units.time;
    const double largest =
        std::max({add_effects(setup, voxels.block.ranks, scalar, units, horizon, givens, plan),
                  initial_range(setup, voxels, scalar).farthest_from(carried.ambient),
                  carried.is_age ? 1e4 * units.time : 0});
    constexpr int headroom = 12;
    plan.scalars.push_back(
        {{static_cast<float>(setup.fluid.kinematic_viscosity / units.viscosity()),
          static_cast<float>(carried.diffusivity / units.viscosity()), static_cast<float>(lift)},
         carried.is_age ? static_cast<float>(units.time) : 0,
         std::ldexp(1.0, headroom + (largest > 0 ? std::ilogb(largest) : 0))});
  }
  return plan;
}

}  // namespace lbm
