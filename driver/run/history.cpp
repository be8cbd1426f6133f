#include "driver/run/history.hpp"

#include <fmt/format.h>

namespace lbm {
namespace {

void add_vector(Row& row, const std::string& name, const std::optional<Vec3>& vector) {
  for (int axis = 0; axis < 3; ++axis) {
    row.push_back({name + "_" + "xyz"[axis], vector ? std::optional((*vector)[axis]) : std::nullopt});
  }
}

void add_loads(Row& row, const std::string& name, const Frame& frame, const SurfaceIntegrals& exchange,
               const Vec3& centre) {
  add_vector(row, name + ".force", frame.vector_to_map(exchange.force));
  add_vector(row, name + ".moment", frame.vector_to_map(exchange.moment_about(centre)));
}

void add_shaft(Row& row, const std::string& name, const Rotation& spin, const Attitude& attitude,
               const SurfaceIntegrals& exchange) {
  const Vec3 moment = exchange.moment_about(spin.centre);
  row.push_back({name + ".thrust", -dot(exchange.force, normalized(spin.axis))});
  row.push_back({name + ".torque", -dot(moment, normalized(spin.axis))});
  row.push_back({name + ".shaft_power", -attitude.speed * dot(moment, attitude.axis)});
}

std::vector<Vec3> points_of_point_probes(const Outputs& outputs) {
  std::vector<Vec3> points;
  for (const Probe& probe : outputs.probes) {
    if (!probe.has_file && !probe.shape) points.push_back(probe.points.front());
  }
  return points;
}

}  // namespace

void add_reading(Row& row, const std::string& prefix, const Frame& frame,
                 const std::optional<Reading>& reading, std::optional<double> speed) {
  add_vector(row, prefix + "velocity",
             reading ? std::optional(frame.vector_to_map(reading->velocity)) : std::nullopt);
  row.push_back(
      {prefix + "speed", reading ? std::optional(speed.value_or(length(reading->velocity))) : std::nullopt});
  row.push_back({prefix + "pressure", reading ? std::optional(reading->pressure) : std::nullopt});
}

void add_scalars(Row& row, const std::string& prefix, const Setup& setup,
                 const std::vector<std::vector<double>>& values, std::size_t point) {
  for (std::size_t n = 0; n < values.size(); ++n) {
    const double value = values[n][point];
    row.push_back({prefix + setup.scalars[n].name, std::isnan(value) ? std::nullopt : std::optional(value)});
  }
}

History::History(Simulation& simulation, const Outputs& outputs)
    : simulation_(simulation), outputs_(outputs), sampler_(simulation, points_of_point_probes(outputs)) {
  for (const Probe& probe : outputs.probes) {
    if (probe.shape) shapes_.emplace_back(simulation, *probe.shape, probe.section);
  }
  if (!outputs.columns.empty()) derived_.emplace(outputs.columns, measure());
}

Row History::measure() const {
  const AirTotals air = simulation_.air_totals();
  Row row{{"time", simulation_.time()},
          {"step", static_cast<double>(simulation_.step())},
          {"kinetic_energy", air.kinetic_energy},
          {"max_speed", air.max_speed},
          {"mass", air.mass}};
  const std::vector<ScalarBudget> budgets = read_budgets(simulation_);
  for (std::size_t n = 0; n < budgets.size(); ++n) {
    const std::string& name = simulation_.setup().scalars[n].name;
    row.insert(row.end(), {{name + ".mean", budgets[n].mean},
                           {name + ".min", budgets[n].lowest},
                           {name + ".max", budgets[n].highest}});
  }
  Walls walls{simulation_.surface_integrals(), wall_rates(budgets)};
  if (simulation_.setup().heat) walls.temperatures = simulation_.surface_temperatures();
  add_parts(row, walls);
  add_boundaries(row, walls, budgets);
  add_zones(row);
  add_probes(row);
  add_purifiers(row, budgets);
  if (const auto& controls = simulation_.setup().control_outputs) {
    for (int control = 0; control < std::ssize(controls->names()); ++control)
      row.push_back({controls->names()[control], controls->at(control, simulation_.time())});
  }
  if (derived_) derived_->add_to(row, simulation_.time(), outputs_.depth);
  return row;
}

void History::add_probes(Row& row) const {
  const Setup& setup = simulation_.setup();
  const std::vector<std::optional<Reading>> readings = sampler_.read();
  const std::vector<std::vector<double>> scalars = sampler_.read_scalars();
  std::size_t point = 0;
  auto shape = shapes_.begin();
  for (const Probe& probe : outputs_.probes) {
    const std::string prefix = probe.name + ".";
    if (probe.shape) {
      const std::optional<ShapeSampler::Means> means = shape->read();
      means ? add_reading(row, prefix, setup.domain.frame, means->reading, means->speed)
            : add_reading(row, prefix, setup.domain.frame, std::nullopt);
      row.push_back({prefix + "total_pressure", means ? std::optional(means->total_pressure) : std::nullopt});
      if (probe.section)
        row.push_back({prefix + "flow_rate", means ? std::optional(means->flow_rate) : std::nullopt});
      std::vector<std::vector<double>> values;
      for (const double value : (shape++)->read_scalars()) values.push_back({value});
      add_scalars(row, prefix, setup, values, 0);
    } else if (!probe.has_file) {
      add_reading(row, prefix, setup.domain.frame, readings[point]);
      add_scalars(row, prefix, setup, scalars, point++);
    }
  }
}

void History::add_zones(Row& row) const {
  const std::vector<ZoneFlow> flows = simulation_.zone_flows();
  for (std::size_t n = 0; n < flows.size(); ++n) {
    const Zone& zone = simulation_.setup().zones[n];
    if (zone.rotor) {
      row.push_back({zone.name + ".thrust", flows[n].thrust});
      row.push_back({zone.name + ".torque", flows[n].torque});
      if (zone.rotor->speed) row.push_back({zone.name + ".shaft_power", flows[n].torque * flows[n].speed});
    }
    if (!zone.fan && !zone.porous) continue;
    row.push_back({zone.name + ".flow_rate", flows[n].flow_rate});
    row.push_back({zone.name + ".pressure_change", flows[n].pressure_change});
  }
}

void History::add_wall_scalars(Row& row, const std::string& name, const Walls& walls, int wall) const {
  const Setup& setup = simulation_.setup();
  if (setup.heat) {
    row.push_back({name + ".heat_flow", walls.rates.front()[wall]});
    row.push_back({name + ".surface_temperature", walls.temperatures[wall]});
  }
  if (const Solids* const solids = simulation_.solids()) {
    const Solids::Reading& reading = solids->readings()[wall];
    if (setup.has_radiation()) row.push_back({name + ".radiation", reading.radiation});
    if (reading.volume > 0) {
      row.push_back({name + ".temperature", reading.mean_temperature});
      row.push_back({name + ".max_temperature", reading.max_temperature});
    }
  }
  for (int scalar = 0; scalar < std::ssize(walls.rates); ++scalar) {
    if (setup.scalars[scalar].particle)
      row.push_back({name + "." + setup.scalars[scalar].name + "_deposition", 0 - walls.rates[scalar][wall]});
  }
}

std::vector<History::WallRates> History::wall_rates(const std::vector<ScalarBudget>& budgets) const {
  const Setup& setup = simulation_.setup();
  std::vector<WallRates> all;
  for (const ScalarBudget& budget : budgets) {
    WallRates& rates = all.emplace_back(setup.surface_count() + setup.boundaries.size());
    for (std::size_t n = 0; n < budget.entries.size(); ++n) {
      const ScalarCondition& condition = simulation_.conditions()[n];
      if (condition.patch < 0) continue;
      rates[simulation_.voxels().patches()[condition.patch].surface] += budget.entries[n].rate;
      if (condition.boundary >= 0)
        rates[setup.surface_count() + condition.boundary] += budget.entries[n].rate;
    }
  }
  return all;
}

/// What each takes out, over the mean in the air.
void History::add_purifiers(Row& row, const std::vector<ScalarBudget>& budgets) const {
  const Setup& setup = simulation_.setup();
  for (std::size_t scalar = 0; scalar < budgets.size(); ++scalar) {
    const std::string& carried = setup.scalars[scalar].name;
    const ScalarBudget& budget = budgets[scalar];
    const auto add = [&](const std::string& name, double taken) {
      row.push_back({fmt::format("{}.{}_cadr", name, carried),
                     budget.mean > 0 ? std::optional(taken / budget.mean) : std::nullopt});
    };
    for (const BoundaryCondition& inlet : setup.boundaries) {
      const std::optional<Recirculation>& unit = inlet.recirculation;
      if (!unit || !unit->removes.contains(carried) || inlet.carried.contains(carried)) continue;
      add(inlet.name, unit->removes.at(carried) * value_in(row, inlet.name + ".flow_rate").value_or(0) *
                          entry_of(budget, unit->intake).value);
    }
    for (const Zone& zone : setup.zones) {
      if (zone.removes.contains(carried) && !zone.sources.contains(carried))
        add(zone.name, -entry_of(budget, zone.name).rate);
    }
  }
}

const ScalarBudget::Entry& History::entry_of(const ScalarBudget& budget, const std::string& name) const {
  // They are in order of name.
  const std::vector<ScalarCondition>& conditions = simulation_.conditions();
  return budget
      .entries[std::ranges::lower_bound(conditions, name, {}, &ScalarCondition::name) - conditions.begin()];
}

void History::add_parts(Row& row, const Walls& walls) const {
  const Setup& setup = simulation_.setup();
  for (int part = 0; part < std::ssize(setup.parts); ++part) {
    const std::string& name = setup.parts[part].name;
    const SurfaceIntegrals& exchange = walls.integrals[surface_of_part(part)];
    const PartReport& report = outputs_.parts[part];
    add_loads(row, name, setup.domain.frame, exchange, report.moment_centre);
    add_wall_scalars(row, name, walls, surface_of_part(part));
    if (const TurningGrid* const grid = simulation_.grid_of(part))
      add_shaft(row, name, setup.spin_of(part), grid->attitude(), exchange);
    if (!report.coefficients) continue;
    const Coefficients& scales = *report.coefficients;
    const double force = scales.dynamic_pressure(setup.fluid) * scales.area;
    row.push_back({name + ".cd", exchange.force[0] / force});
    row.push_back({name + ".cs", exchange.force[1] / force});
    row.push_back({name + ".cl", exchange.force[2] / force});
    if (scales.length) {
      add_vector(row, name + ".cm",
                 (1 / (force * *scales.length)) * exchange.moment_about(report.moment_centre));
    }
    row.push_back({name + ".cd_pressure", (exchange.force[0] - exchange.friction[0]) / force});
    row.push_back({name + ".cd_friction", exchange.friction[0] / force});
  }
}

void History::add_boundaries(Row& row, const Walls& walls, const std::vector<ScalarBudget>& budgets) const {
  const Setup& setup = simulation_.setup();
  for (int index = 0; index < std::ssize(setup.boundaries); ++index) {
    const BoundaryCondition& boundary = setup.boundaries[index];
    const SurfaceIntegrals& total = walls.integrals[setup.surface_count() + index];
    if (boundary.type == BoundaryType::wall) {
      const int part =
          boundary.parts.size() == 1 && boundary.faces.empty() ? boundary.parts.front().part : -1;
      if (part >= 0 && setup.parts[part].name == boundary.name) continue;
      add_loads(row, boundary.name, setup.domain.frame, total,
                part >= 0 ? outputs_.parts[part].moment_centre : setup.domain.frame.pivot);
      add_wall_scalars(row, boundary.name, walls, setup.surface_count() + index);
    } else if (boundary.type != BoundaryType::slip) {
      row.push_back({boundary.name + ".flow_rate", total.flow_rate});
      row.push_back({boundary.name + ".pressure", total.mean_pressure()});
      for (std::size_t n = 0; n < budgets.size(); ++n)
        row.push_back(
            {boundary.name + "." + setup.scalars[n].name, entry_of(budgets[n], boundary.name).value});
    }
  }
}

}  // namespace lbm
