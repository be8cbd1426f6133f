#include "driver/run/final_checks.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "solver/monitors/comfort_fields.hpp"
#include "solver/monitors/shape_sampler.hpp"

namespace lbm {

Row judge_occupied_zones(Simulation& simulation, const Outputs& outputs, const Balances& balances) {
  const std::vector<Scalar>& scalars = simulation.setup().scalars;
  Row row;
  if (scalars.empty() || simulation.sample_count() == 0) return row;
  const auto age =
      std::find_if(scalars.begin(), scalars.end(), [](const Scalar& scalar) { return scalar.is_age; }) -
      scalars.begin();
  const std::optional<double> exhaust_age =
      age < std::ssize(scalars) ? balances.exhaust_age(static_cast<int>(age)) : std::nullopt;
  for (const Probe& probe : outputs.probes) {
    if (!probe.shape) continue;
    const ShapeSampler sampler(simulation, *probe.shape);
    if (sampler.is_empty()) continue;
    if (outputs.comfort) {
      const std::vector<std::vector<float>> fields = comfort_fields(sampler.reader(), *outputs.comfort);
      for (std::size_t n = 0; n < fields.size(); ++n)
        row.push_back({probe.name + "." + comfort_names(simulation.setup())[n], sampler.mean_of(fields[n])});
    }
    if (exhaust_age)
      row.push_back(
          {probe.name + ".air_change_effectiveness", *exhaust_age / sampler.read_scalars(true)[age]});
  }
  return row;
}

Row check_walls(Simulation& simulation, Log& log) {
  constexpr double highest_y_plus = 1000;
  Row row;
  std::vector<std::string> coarse;
  const std::vector<std::optional<double>> values = simulation.y_plus();
  for (int surface = 0; surface < std::ssize(values); ++surface) {
    if (!values[surface]) continue;
    const Column& column =
        row.emplace_back(Column{simulation.setup().surface_name(surface), values[surface]});
    if (column.value > highest_y_plus)
      coarse.push_back(fmt::format("{:.0f} on {}", column.value.value_or(0), column.name));
  }
  if (coarse.empty()) return row;
  constexpr std::size_t most_named = 5;
  const bool has_more = coarse.size() > most_named;
  coarse.resize(std::min(coarse.size(), most_named));
  log.warn(fmt::format(
      "y+ is {}{}. Above {:.0f} the cells may be taller than the boundary layer, so that friction, and where "
      "the air leaves a rounded surface, are uncertain. Smaller cells lower it.",
      fmt::join(coarse, ", "), has_more ? ", and as high elsewhere" : "", highest_y_plus));
  return row;
}

void check_fans(const Simulation& simulation, const RunRecord& record, Log& log) {
  // A fan's control follows its ramp with a lag.
  if (simulation.step() < 2 * simulation.schedule().ramp_end() + 1000) return;
  for (const Zone& zone : simulation.setup().zones) {
    if (!zone.fan) continue;
    const double flow =
        value_in(record.mean.empty() ? record.final : record.mean, zone.name + ".flow_rate").value_or(0);
    const Fan& fan = *zone.fan;
    if (fan.curve.empty()) {
      if (!fan.flow_rate.is_constant() ||
          std::abs(flow - fan.flow_rate.constant) <= 0.05 * fan.flow_rate.constant)
        continue;
      log.warn(fmt::format(
          "Fan {} moves {:.4g} m3/s, and not its flow rate. Check that the air has a way round; if it "
          "has, halve `time.step`.",
          zone.name, flow));
      continue;
    }
    const double lowest = fan.curve.front()[0];
    const double highest = fan.curve.back()[0];
    if (std::abs(flow - (lowest + highest) / 2) <= 0.51 * (highest - lowest)) continue;
    log.warn(fmt::format(
        "Fan {} moves {:.4g} m3/s, and its curve covers {:.4g} to {:.4g}. It was extended as a straight "
        "line; add points if you have them.",
        zone.name, flow, lowest, highest));
  }
}

void check_temperatures(const Setup& setup, const RunRecord& record, Log& log) {
  constexpr double widest_difference = 60;
  const auto heat = std::ranges::find(setup.scalars, temperature_name, &Scalar::name);
  if (heat == setup.scalars.end()) return;
  for (const char* end : {".min", ".max"}) {
    const double reached = value_in(record.final, heat->name + end).value_or(heat->ambient);
    if (std::abs(reached - heat->ambient) <= widest_difference) continue;
    log.warn(
        fmt::format("The air reaches {:.0f} degC, over {:.0f} K from the reference temperature, but lbm "
                    "takes its density as constant. If a `power` heats it, check that surfaces can lose some "
                    "by `heat.radiation`.",
                    reached, widest_difference));
  }
}

}  // namespace lbm
