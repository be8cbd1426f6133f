#include "solver/stepping/simulation.hpp"

#include <bit>

#include <fmt/format.h>

#include "solver/base/text.hpp"
#include "solver/planning/storage_choice.hpp"
#include "solver/stepping/initial_fields.hpp"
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

constexpr const char* averaging_key = "averages after step";
constexpr const char* rescaled_key = "changes of the step";
constexpr const char* ambient_key = "ambient pressure";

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

Setup&& unless_hopeless(Setup&& setup, const Device& device, const Ranks& ranks, const HostLoad& host) {
  refuse_hopeless_grid(setup, device, ranks, host);
  return std::move(setup);
}

Level::Air air_of(const Plan& plan, const Units& units) {
  const Setup& setup = plan.setup();
  const double per_acceleration = 1 / units.acceleration();
  const Vec3 acceleration = per_acceleration * setup.domain.acceleration;
  return {{setup.fluid.kinematic_viscosity / units.viscosity(), acceleration},
          {acceleration, to_floats(per_acceleration * (setup.heat ? setup.heat->buoyancy() : Vec3{})),
           setup.heat ? static_cast<float>(plan.ambient().temperature - setup.scalars.front().ambient) : 0}};
}

}  // namespace

Simulation::Simulation(Setup wanted, Device& device, const Ranks& ranks, const HostLoad& host)
    : Plan(unless_hopeless(std::move(wanted), device, ranks, host), device, ranks),
      storage_(choose_storage(setup(), device, memory_load(Storage::distributions_single, host))) {
  const MemoryLoad load = memory_load(storage_, host);
  require_memory(device, storage_, setup(), load);
  device_bytes_ =
      static_cast<double>(ranks.sum(static_cast<Index>(memory_need(device, storage_, setup(), load).device)));

  controls_ = std::make_unique<Controls>(device, storage_, level_plans(), schedule(),
                                         take_boundary_controls(), time_table());
  LevelLists coarser;
  for (const LevelPlan& plan : level_plans()) {
    LevelLists lists = take_lists(levels_.size());
    const Level* const above = levels_.empty() ? nullptr : &levels_.back();
    const Level& level = levels_.emplace_back(device, storage_, setup(), plan, air_of(*this, plan.units),
                                              lists, *controls_, above);
    if (above != nullptr && coarser.interface)
      interfaces_.emplace_back(above->parts(), level.parts(), *coarser.interface, coarser.walled_rim,
                               above->boundaries().all());
    coarser = std::move(lists);
  }
  stepper_ = std::make_unique<Stepper>(device, *controls_, levels_, interfaces_);
  follow(schedule());
  controls_->rescale(schedule().stretch());
  set_initial_state(levels_, setup(), outlet_centres());
  drop_initial_state();
  device.wait();
}

void Simulation::advance(Index steps) {
  stepper_->advance(steps);
  check_health();
}

void Simulation::follow(Schedule schedule) {
  set_schedule(std::move(schedule));
  for (Level& level : levels_) {
    level.set_air(air_of(*this, level.units()));
    fill_medium(level, setup());
  }
}

void Simulation::resume_processes() {
  ranks().agree();
  stepper_->follow_clock();
  for (const Level& level : levels_) {
    for (const std::unique_ptr<Process>& process : level.processes()) process->resume();
  }
}

std::optional<std::string> Simulation::review_step() {
  if (step() != next_review()) return std::nullopt;
  const std::optional<Scale> change = step_control_.review(step(), measure_peaks());
  if (!change) return std::nullopt;

  const AirTotals before = air_totals();
  const double ratio = change->value / schedule().stretch();
  for (const Level& level : levels_) {
    level.rescale_flow(ratio);
    for (const std::unique_ptr<Process>& process : level.processes()) process->rescale(ratio);
  }
  Schedule changed = schedule();
  changed.begin_leg(step(), change->value, setup().time);
  follow(std::move(changed));
  controls_->rescale(ratio);
  resume_processes();
  kept_values_[rescaled_key] = {{"mass", {rescaled_mass() + air_totals().mass - before.mass}}};
  return fmt::format("Time step: {:.6g} s from {:.6g} s on{}", units().time, time(),
                     ratio < 1 ? ", for " + change->cause : "");
}

double Simulation::rescaled_mass() const {
  return find_number(kept_values_, rescaled_key, "mass").value_or(0);
}

StateValues Simulation::save() const {
  StateValues values = kept_values_;
  values.erase(averaging_key);
  if (const auto& after = schedule().averages_after)
    values[averaging_key] = {{"step", {static_cast<double>(*after)}}};
  values[ambient_key] = {{"pressure", {units().ambient_pressure}}};
  schedule().save(values);
  step_control_.save(values);
  controls_->save(values);
  for (const Level& level : levels_) {
    StateValues own;
    for (const std::unique_ptr<Process>& process : level.processes()) process->save(own);
    add_level_values(values, level.number(), own);
  }
  // These look back on the finer levels' last step, which no checkpoint holds.
  for (int number = 0; const SurfaceIntegrals& each :
                       levels_.size() > 1 ? surface_integrals() : std::vector<SurfaceIntegrals>{})
    values[integrals_key(setup(), number++)] = entry_of(each);
  return values;
}

void Simulation::restore_schedule(const StateValues& values) {
  Schedule kept = schedule();
  kept.restore(values);
  follow(std::move(kept));
}

void Simulation::restore(Index step, const StateValues& values) {
  step_control_.restore(step, values);
  controls_->restore(step, values);
  for (const Level& level : levels_) {
    for (const std::unique_ptr<Process>& process : level.processes())
      process->restore(level_values(values, level.number()));
  }
  resume_processes();
  kept_values_ = values;
}

void Simulation::check_health() {
  const std::optional<Stepper::Fault> fault = stepper_->find_fault();
  if (!fault) return;
  const auto& [level, cell] = *fault;
  throw DivergenceError(fmt::format(
      "The flow blew up at time {:.6g} s (step {}), at {} in cell ({}, {}, {}){}. The air there is "
      "probably much faster than expected: try `time.step: {:.2g}`, a longer `time.ramp`, or "
      "smaller cells in narrow gaps.",
      time(), step(), setup().domain.place_text(levels_[level].block().lattice.centre(cell)), cell[0],
      cell[1], cell[2], level > 0 ? fmt::format(" of level {}", level) : "",
      two_digits_down(units().time / 2)));
}

AirTotals Simulation::air_totals() {
  AirTotals air{};
  for (const Level& level : levels_) {
    const FieldTotals totals = level.measure_field(false);
    const Units& units = level.units();
    const auto cells = static_cast<double>(level.voxels().active_cells);
    if (cells == 0) continue;
    const double share = cells * units.volume() / air_volume();
    air.kinetic_energy += share * totals.speed_squared.value() / (2 * cells) * units.speed() * units.speed();
    air.max_speed = std::max(air.max_speed,
                             std::sqrt(std::bit_cast<double>(totals.largest_speed_squared)) * units.speed());
    air.mass += (cells + totals.density_excess.value()) * units.mass();
  }
  check_health();
  return air;
}

LatticePeaks Simulation::measure_peaks() {
  LatticePeaks peaks{};
  double sixth_powers = 0;
  double eighth_powers = 0;
  for (const Level& level : levels_) {
    const FieldTotals totals = level.measure_field(true);
    const double per_cell = level.units().volume() / air_volume();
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

std::vector<std::optional<double>> Simulation::y_plus() const {
  const Patches& patches = voxels().patches();
  // For each surface, an area and that times its y+.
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
  std::vector<std::optional<double>> values;
  for (const auto& [area, weighted] : totals)
    values.push_back(area > 0 ? std::optional(weighted / area) : std::nullopt);
  return values;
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

std::optional<Index> averages_after(const StateValues& values) {
  const std::optional<double> step = find_number(values, averaging_key, "step");
  return step ? std::optional(static_cast<Index>(*step)) : std::nullopt;
}

std::optional<double> ambient_pressure(const StateValues& values) {
  return find_number(values, ambient_key, "pressure");
}

}  // namespace lbm
