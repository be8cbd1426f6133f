#include "driver/run/convergence.hpp"

#include <fmt/format.h>

#include "solver/geometry/sampling.hpp"

namespace lbm {
namespace {

/// The name of each boundary and zone, with each of its values that varies in time.
std::vector<std::pair<std::string, const Profile*>> values_in_time(const Setup& setup) {
  std::vector<std::pair<std::string, const Profile*>> found;
  for (const BoundaryCondition& boundary : setup.boundaries) {
    const auto add = [&](const Profile& value) { found.emplace_back(boundary.name, &value); };
    std::ranges::for_each(boundary.velocity, add);
    for (const auto& carried : boundary.carried) add(carried.second);
    if (boundary.swing) std::ranges::for_each(*boundary.swing, add);
    add(boundary.pressure);
    if (boundary.flow_rate) add(*boundary.flow_rate);
    if (boundary.rotation) add(boundary.rotation->speed);
    if (boundary.heat) add(boundary.heat->value);
    if (boundary.recirculation) add(boundary.recirculation->power);
  }
  for (const Part& part : setup.parts) {
    if (part.conductor) found.emplace_back(part.name, &part.conductor->power);
    if (part.spin) found.emplace_back(part.name, &part.spin->speed);
  }
  if (setup.heat && setup.heat->sun) found.emplace_back("the sun", &setup.heat->sun->irradiance);
  for (const Zone& zone : setup.zones) {
    for (const auto& source : zone.sources) found.emplace_back(zone.name, &source.second);
    if (zone.fan) found.emplace_back(zone.name, &zone.fan->flow_rate);
    if (!zone.rotor) continue;
    found.insert(found.end(), {{zone.name, &zone.rotor->thrust}, {zone.name, &zone.rotor->torque}});
    if (zone.rotor->speed) found.emplace_back(zone.name, &*zone.rotor->speed);
  }
  std::erase_if(found, [](const auto& each) { return !each.second->varies_in_time(); });
  return found;
}

/// Of a value's finite numbers between two times; if it varies in space, along the domain's diagonal.
Range range_between(const Profile& value, const Bounds& domain, double begin, double end) {
  std::vector<double> times = times_up_to(end - begin, value.varies_in_space() ? 128 : 4096);
  for (double& time : times) time += begin;
  std::vector<double> numbers = value.varies_in_space() ? std::vector<double>{} : value.at_times(times);
  std::vector<Vec3> points;
  for (const double share : times_up_to(1, 16)) points.push_back(domain.min + share * domain.size());
  for (std::size_t i = 0; value.varies_in_space() && i < times.size(); ++i)
    std::ranges::copy(value.at(points, times[i]), std::back_inserter(numbers));
  Range range;
  for (const double number : numbers) {
    if (std::isfinite(number)) range.take_in(number);
  }
  return range;
}

/// The boundary or zone whose value will leave the range that the means have seen, if there is one.
std::optional<std::string> change_to_come(const Simulation& simulation, double share) {
  const Setup& setup = simulation.setup();
  const double now = simulation.time();
  const double end = simulation.schedule().time_at(simulation.schedule().steps);
  for (const auto& [name, value] : values_in_time(setup)) {
    const auto range = [&, value = value](double from, double to) {
      return range_between(*value, setup.domain.bounds(), from, to);
    };
    const Range seen = range(setup.time.average_from.value_or(0), now);
    const Range coming = range(now, end);
    const double margin = share * range(0, end).size();
    if (coming.lowest < seen.lowest - margin || coming.highest > seen.highest + margin) return name;
  }
  return std::nullopt;
}

}  // namespace

std::string obstacle_to_steadiness(const Simulation& simulation, const StopWhen& rule,
                                   const Findings& findings) {
  const Schedule& schedule = simulation.schedule();
  const Index first = schedule.averages_after.value_or(0);
  const RunningMean* watched = findings.means.of(rule.column);
  const RunningMean* energy = findings.means.of("kinetic_energy");
  // Over a short enough time, anything looks steady.
  if (watched == nullptr || energy == nullptr ||
      static_cast<double>(simulation.step() - std::max(schedule.ramp_end(), first)) <
          settling_steps(simulation.setup().domain))
    return "it has been averaged for too short a time";

  const double zero = rule.column.ends_with(".pressure") || rule.column.ends_with(".total_pressure")
                          ? simulation.units().ambient_pressure
                          : 0;
  const double allowed = rule.tolerance * std::abs(watched->mean().value_or(zero) - zero);
  if (!(watched->error().value_or(Bounds::far) < allowed)) return "its error bar is wider";

  // A trend is followed to the run's end, and for at least as long again as the run has lasted.
  const double now = simulation.time();
  const double horizon =
      std::max(now, schedule.time_at(schedule.steps) - now) / (now - schedule.time_at(first));
  if (watched->drift(horizon) >= allowed) return "it still drifts";

  // The energy goes with the square of the speed. Air under a thousandth of a cell in a step is as good as
  // still.
  const double least_energy = std::pow(1e-3 * simulation.units().length / schedule.time_step, 2) / 2;
  if (energy->drift(horizon) > 2 * rule.tolerance * std::max(energy->mean().value_or(0), least_energy))
    return "the air's kinetic energy still drifts";

  const std::optional<std::string> open =
      findings.balances.unsettled(findings.means.means(findings.final), rule.tolerance);
  if (open) return fmt::format("the balance of {} is still open", *open);
  const std::optional<std::string> changing = change_to_come(simulation, rule.tolerance);
  return changing ? fmt::format("a value of {} has yet to change", *changing) : "";
}

}  // namespace lbm
