// The functions of Simulation that measure it.
#include <bit>

#include "solver/scalars/transport.hpp"
#include "solver/stepping/simulation.hpp"
#include "solver/zones/rotor_drive.hpp"
#include "solver/zones/zone_forces.hpp"

namespace lbm {
namespace {

void add_to(PatchTotals<ExactSum>& sum, const PatchTotals<ExactSum>& more) {
  for (int axis = 0; axis < 3; ++axis) {
    sum.force[axis].add(more.force[axis]);
    sum.moment[axis].add(more.moment[axis]);
    sum.friction[axis].add(more.friction[axis]);
  }
  sum.inflow.add(more.inflow);
  sum.pressure.add(more.pressure);
  sum.axis_links.add(more.axis_links);
}

std::string integrals_key(const Setup& setup, int number) {
  return number < setup.surface_count()
             ? "integrals over " + setup.surface_name(number)
             : "integrals over boundary " + setup.boundaries[number - setup.surface_count()].name;
}

StateEntry entry_of(const SurfaceIntegrals& integrals) {
  const auto& [force, moment, flow_rate, pressure_integral, area, friction] = integrals;
  return {{"force", {force.begin(), force.end()}},
          {"moment", {moment.begin(), moment.end()}},
          {"flow_rate", {flow_rate}},
          {"pressure", {pressure_integral}},
          {"area", {area}},
          {"friction", {friction.begin(), friction.end()}}};
}

SurfaceIntegrals integrals_of(const StateEntry& entry) {
  const auto vector = [&](const char* name) {
    return Vec3{entry.at(name).at(0), entry.at(name).at(1), entry.at(name).at(2)};
  };
  return {vector("force"),
          vector("moment"),
          number_in(entry, "flow_rate"),
          number_in(entry, "pressure"),
          number_in(entry, "area"),
          vector("friction")};
}

/// From areas, and those times values that count from `zero`.
std::vector<std::optional<double>> means_of(const std::vector<std::array<double, 2>>& totals,
                                            double zero = 0) {
  std::vector<std::optional<double>> values;
  for (const auto& [area, weighted] : totals)
    values.push_back(area > 0 ? std::optional(zero + weighted / area) : std::nullopt);
  return values;
}

/// Adds those of a turning grid, which it gives as at the angle zero.
void add_turned(SurfaceIntegrals& sum, const SurfaceIntegrals& more, const Attitude& attitude) {
  const Vec3 force = attitude.vector_now(more.force);
  sum.force = sum.force + force;
  sum.moment =
      sum.moment + (attitude.vector_now(more.moment_about(attitude.centre)) + cross(attitude.centre, force));
  sum.friction = sum.friction + attitude.vector_now(more.friction);
  sum.pressure_integral += more.pressure_integral;
  sum.area += more.area;
}

}  // namespace

AirTotals Simulation::air_totals() {
  AirTotals air{};
  for (const Level& level : levels_) {
    const FieldTotals totals = level.measure_shown();
    const Units& units = level.units();
    const auto cells = static_cast<double>(level.voxels().active_cells);
    if (cells == 0) continue;
    const double share = cells * units.volume() / air_volume();
    air.kinetic_energy += share * totals.speed_squared.value() / (2 * cells) * units.speed() * units.speed();
    air.max_speed = std::max(air.max_speed,
                             std::sqrt(std::bit_cast<double>(totals.largest_speed_squared)) * units.speed());
    if (turning_grids_.empty()) air.mass += (cells + totals.density_excess.value()) * units.mass();
  }
  // What the resting cells show of a turning grid is only interpolated.
  for (const Level* level : turning_grids_.empty() ? std::vector<const Level*>{} : levels_with_air()) {
    air.mass +=
        (static_cast<double>(level->counted_cells()) + level->measure_field(false).density_excess.value()) *
        level->units().mass();
  }
  check_health();
  return air;
}

LatticePeaks Simulation::measure_peaks() {
  LatticePeaks peaks{};
  double sixth_powers = 0;
  double eighth_powers = 0;
  for (const Level* level : levels_with_air()) {
    const FieldTotals totals = level->measure_field(true);
    const double per_cell = level->units().volume() / air_volume();
    sixth_powers += per_cell * totals.sixth_powers.value();
    eighth_powers += per_cell * totals.eighth_powers.value();
    peaks.speed = std::max(peaks.speed, std::sqrt(std::bit_cast<double>(totals.largest_speed_squared)));
    peaks.density = std::max(peaks.density, std::bit_cast<double>(totals.largest_density_excess));
    peaks.open_density =
        std::max(peaks.open_density, std::bit_cast<double>(totals.largest_open_density_excess));
    peaks.mean_density += per_cell * totals.density_excess.value();
  }
  peaks.bulk_speed =
      sixth_powers > 0 ? FieldTotals::speed_unit * std::sqrt(eighth_powers / sixth_powers) : peaks.speed;
  peaks.mean_density = std::abs(peaks.mean_density);
  check_health();
  return peaks;
}

std::vector<SurfaceIntegrals> Simulation::surface_integrals() const {
  std::vector<SurfaceIntegrals> all = own_integrals();
  for (const TurningGrid& grid : turning_grids_) {
    const Attitude attitude = grid.attitude();
    for (int number = 0; const SurfaceIntegrals& each : grid.simulation().own_integrals()) {
      if (const int owner = grid.resting_owner(number++); owner >= 0) add_turned(all[owner], each, attitude);
    }
  }
  return all;
}

std::vector<SurfaceIntegrals> Simulation::own_integrals() const {
  const auto vector = [](const Triple<ExactSum>& sums) {
    return Vec3{sums[0].value(), sums[1].value(), sums[2].value()};
  };
  const Patches& patches = voxels().patches();
  std::vector<SurfaceIntegrals> all(setup().surface_count() + setup().boundaries.size());
  for (const Level& level : levels_) {
    // Summed in fixed point, so that the order of the case's keys cannot show.
    const std::vector<PatchTotals<ExactSum>> by_patch = level.measure_links(
        level.number() < std::ssize(interfaces_) ? &interfaces_[level.number()] : nullptr);
    std::vector<PatchTotals<ExactSum>> sums(all.size());
    for (int patch = 0; patch < patches.count(); ++patch) {
      add_to(sums[patches[patch].surface], by_patch[patch]);
      if (patches[patch].boundary != Patches::no_boundary)
        add_to(sums[setup().surface_count() + patches[patch].boundary], by_patch[patch]);
    }

    const Units& units = level.units();
    const double each = level.looks_back() ? 0.5 : 1;
    const double cell_area = each * units.area();
    for (std::size_t i = 0; i < all.size(); ++i) {
      const Vec3 force = each * units.force() * vector(sums[i].force);
      all[i].force = all[i].force + force;
      all[i].friction = all[i].friction + each * units.force() * vector(sums[i].friction);
      all[i].moment = all[i].moment + (each * units.force() * units.length * vector(sums[i].moment) +
                                       cross(level.block().lattice.centre({}), force));
      all[i].flow_rate += each * sums[i].inflow.value() * units.flow_rate();
      all[i].pressure_integral += (sums[i].pressure.value() * units.pressure() +
                                   sums[i].axis_links.value() * units.ambient_pressure) *
                                  cell_area;
      all[i].area += sums[i].axis_links.value() * cell_area;
    }
  }
  for (int number = 0; number < std::ssize(all) && !controls_->has_stepped(); ++number) {
    if (const auto kept = kept_values_.find(integrals_key(setup(), number)); kept != kept_values_.end())
      all[number] = integrals_of(kept->second);
  }
  return all;
}

std::vector<std::array<double, 2>> Simulation::y_plus_totals() const {
  const Patches& patches = voxels().patches();
  std::vector<std::array<double, 2>> totals(setup().surface_count());
  for (const Level& level : levels_) {
    const std::vector<WallSums> by_patch = level.measure_walls();
    std::vector<WallSums> sums(totals.size());
    for (int patch = 0; patch < patches.count(); ++patch) {
      if (!setup().models_walls || roughness_of(setup(), patches[patch]) > 0) continue;
      sums[patches[patch].surface].area.add(by_patch[patch].area);
      sums[patches[patch].surface].friction.add(by_patch[patch].friction);
    }
    const double per_friction = 0.5 * level.units().viscosity() / setup().fluid.kinematic_viscosity;
    const double share = level.block().lattice.area_share();
    for (std::size_t surface = 0; surface < totals.size(); ++surface) {
      totals[surface][0] += share * sums[surface].area.value();
      totals[surface][1] += share * per_friction * sums[surface].friction.value();
    }
  }
  return totals;
}

std::vector<std::optional<double>> Simulation::y_plus() const {
  std::vector<std::array<double, 2>> totals = y_plus_totals();
  for (const TurningGrid& grid : turning_grids_) {
    for (std::size_t surface = 0; const auto& [area, weighted] : grid.simulation().y_plus_totals()) {
      totals[surface][0] += area;
      totals[surface++][1] += weighted;
    }
  }
  return means_of(totals);
}

std::vector<std::array<double, 2>> Simulation::surface_temperature_totals() const {
  const Patches& patches = voxels().patches();
  std::vector<std::array<double, 2>> totals(setup().surface_count() + setup().boundaries.size());
  for (const Level& level : levels_) {
    if (level.voxels().active_cells == 0) continue;
    level.fill_ghosts();
    const std::vector<SurfaceSums> by_patch = level.find<Transport>()->measure_surfaces();
    std::vector<SurfaceSums> sums(totals.size());
    for (int patch = 0; patch < patches.count(); ++patch) {
      const auto [surface, boundary, role] = patches[patch];
      for (const int owner : {surface, boundary < 0 ? -1 : setup().surface_count() + boundary}) {
        if (owner < 0) continue;
        sums[owner].area.add(by_patch[patch].area);
        sums[owner].temperature.add(by_patch[patch].temperature);
      }
    }
    for (std::size_t owner = 0; owner < totals.size(); ++owner) {
      totals[owner][0] += level.units().area() * sums[owner].area.value();
      totals[owner][1] += level.units().area() * sums[owner].temperature.value();
    }
  }
  return totals;
}

std::vector<std::optional<double>> Simulation::surface_temperatures() const {
  std::vector<std::array<double, 2>> totals = surface_temperature_totals();
  for (const TurningGrid& grid : turning_grids_) {
    for (int number = 0; const auto& [area, weighted] : grid.simulation().surface_temperature_totals()) {
      const int owner = grid.resting_owner(number++);
      if (owner >= 0) totals[owner] = {totals[owner][0] + area, totals[owner][1] + weighted};
    }
  }
  return means_of(totals, setup().scalars.front().ambient);
}

std::vector<ZoneFlow> Simulation::zone_flows() const {
  std::vector<ZoneFlow> flows(setup().zones.size());
  for (const Level& level : levels_) {
    const ZoneForces* const zones = level.find<ZoneForces>();
    if (zones == nullptr) continue;
    for (const auto& [zone, flow, pressure_change] : zones->measure()) {
      flows[zone].flow_rate += flow * level.units().flow_rate();
      flows[zone].pressure_change += pressure_change * level.units().pressure();
    }
    const RotorDrive* const drive = level.find<RotorDrive>();
    if (drive == nullptr) continue;
    const Units& units = level.units();
    for (const auto& [zone, thrust, torque, speed] : drive->measure())
      flows[zone] = {0, 0, thrust * units.force(), torque * units.force() * units.length, speed / units.time};
  }
  // A porous medium takes pressure whichever way the air passes it.
  for (std::size_t zone = 0; zone < flows.size(); ++zone) {
    if (setup().zones[zone].porous && flows[zone].flow_rate < 0) flows[zone].pressure_change *= -1;
  }
  return flows;
}

Reading Simulation::to_reading(const Sample& sample) const {
  return {units().speed() * sample.velocity, units().pressure_in_si(sample.pressure)};
}

/// These look back on the finer levels' last step, which no checkpoint holds.
void Simulation::save_integrals(StateValues& values) const {
  if (levels_.size() == 1) return;
  for (int number = 0; const SurfaceIntegrals& each : own_integrals())
    values[integrals_key(setup(), number++)] = entry_of(each);
}

}  // namespace lbm
