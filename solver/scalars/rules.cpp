#include "solver/scalars/rules.hpp"

#include <algorithm>
#include <cmath>

#include "solver/base/parallel.hpp"

namespace lbm {
namespace {

using Kind = LatticeScalarRule::Kind;

double passing_share(const Shares& removes, const std::string& scalar) {
  const auto found = removes.find(scalar);
  return found == removes.end() ? 1 : 1 - found->second;
}

ScalarRule zone_rule(const Setup& setup, const Zone& zone, int scalar) {
  const std::string& name = setup.scalars[scalar].name;
  ScalarRule rule{.passing = passing_share(zone.removes, name)};
  if (const auto source = zone.sources.find(name); source != zone.sources.end()) {
    const bool is_heat = setup.is_temperature(scalar);
    rule = {Kind::source,
            source->second,
            "zones." + zone.name + (is_heat ? ".power" : ".sources." + name),
            is_heat ? 1 / setup.fluid.heat_capacity() : 1,
            0,
            rule.passing};
  }
  return rule;
}

ScalarRule wall_rule(const Setup& setup, const ScalarCondition& condition, const WallHeat& heat) {
  const std::string key = "boundaries." + condition.name + "." + heat.key();
  const double per_watt = 1 / setup.fluid.heat_capacity();
  if (heat.kind == WallHeat::Kind::temperature) return {Kind::wall_function, heat.value, key};
  if (!heat.is_source()) return {Kind::robin, heat.value, key, 1, heat.u_value * condition.area * per_watt};
  return {Kind::source, heat.value, key,
          (heat.kind == WallHeat::Kind::power ? condition.share : condition.area) * per_watt};
}

/// By how much a power warms the flow of an inlet. Neither varies in space.
Profile warming(const Profile& power, const Profile& flow, double heat_capacity) {
  const auto at = [=](std::span<const double> times) {
    std::vector<double> rises = power.at_times(times);
    const std::vector<double> flows = flow.at_times(times);
    for (std::size_t i = 0; i < rises.size(); ++i)
      rises[i] = flows[i] > 0 ? rises[i] / (heat_capacity * flows[i]) : 0;
    return rises;
  };
  if (power.is_constant() && flow.is_constant()) return {at(std::array{0.0}).front()};
  return {.of_time = at, .marks = joined<double>({power.marks, flow.marks})};
}

ScalarRule open_face_rule(const Setup& setup, const std::vector<ScalarCondition>& conditions,
                          const ScalarCondition& condition, int scalar) {
  const BoundaryCondition& boundary = setup.boundaries[condition.boundary];
  const Scalar& carried = setup.scalars[scalar];
  const bool is_heat = setup.is_temperature(scalar);
  const std::string key = "boundaries." + condition.name;
  if (const auto given = boundary.carried.find(carried.name); given != boundary.carried.end())
    return {Kind::inflow_value, given->second, key + (is_heat ? "." : ".scalars.") + carried.name};
  if (boundary.type == BoundaryType::outlet) return {};
  if (!boundary.recirculation) return {Kind::inflow_value, {carried.ambient}, key};
  const Recirculation& unit = *boundary.recirculation;
  const auto intake = std::find_if(conditions.begin(), conditions.end(),
                                   [&](const ScalarCondition& other) { return other.name == unit.intake; });
  return {.kind = Kind::inflow_value,
          .value = is_heat ? warming(unit.power, boundary.flow_rate.value_or(Profile{condition.flow_rate}),
                                     setup.fluid.heat_capacity())
                           : Profile{},
          .key = key + ".power",
          .passing = passing_share(unit.removes, carried.name),
          .intake = static_cast<int>(intake - conditions.begin())};
}

}  // namespace

ScalarRule rule_of(const Setup& setup, const std::vector<ScalarCondition>& conditions, int condition,
                   int scalar) {
  const ScalarCondition& own = conditions[condition];
  if (own.zone >= 0) return zone_rule(setup, setup.zones[own.zone], scalar);
  if (own.is_decay()) return {};
  if (own.patch < 0) return open_face_rule(setup, conditions, own, scalar);
  if (setup.scalars[scalar].particle) return {Kind::deposit};
  const WallHeat* const heat = own.heat(setup);
  return heat != nullptr && setup.is_temperature(scalar) && own.weight > 0 ? wall_rule(setup, own, *heat)
                                                                           : ScalarRule{};
}

}  // namespace lbm
