#include "solver/stepping/simulation.hpp"

#include <fmt/format.h>

#include "solver/base/text.hpp"
#include "solver/planning/storage_choice.hpp"
#include "solver/stepping/initial_fields.hpp"

namespace lbm {
namespace {

constexpr const char* averaging_key = "averages after step";
constexpr const char* rescaled_key = "changes of the step";
constexpr const char* ambient_key = "ambient pressure";

std::string turning_prefix(const TurningGrid& grid) { return "turning with " + grid.name() + ": "; }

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

  if (setup().control_outputs) setup().control_outputs->start();
  std::vector<Setup> turning_setups;
  for (const TurningRegion& region : turning_regions()) turning_setups.push_back(setup_of(region));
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
  if (thermal_plan() != nullptr) solid_coupling_ = std::make_unique<SolidCoupling>(*this, levels_);
  follow(schedule());
  controls_->rescale(schedule().stretch());
  set_initial_state(levels_, setup(), outlet_centres());
  drop_initial_state();
  add_turning_grids(std::move(turning_setups));
  device.wait();
}

void Simulation::add_turning_grids(std::vector<Setup> setups) {
  for (const TurningRegion& region : turning_regions()) {
    Setup& turning = setups[turning_grids_.size()];
    turning.layout = storage_ == Storage::compact ? Layout::compact : Layout::distributions;
    const int level = region.overlap.level;
    TurningGrid& grid = turning_grids_.emplace_back(region, std::move(turning), setup(), levels_[level],
                                                    controls_->clock(level));
    take_in(region, grid.simulation());
    device_bytes_ += ranks().count() * grid.simulation().device_bytes_;
    stepper_->add_turning_grid(*grid.simulation().stepper_, grid.overset());
    grid.overset().show();
  }
}

const TurningGrid* Simulation::grid_of(int part) const {
  const auto grid =
      std::ranges::find_if(turning_grids_, [&](const TurningGrid& each) { return each.turns(part); });
  return grid == turning_grids_.end() ? nullptr : &*grid;
}

std::vector<const Level*> Simulation::levels_with_air() const {
  std::vector<const Level*> all;
  for (const Level& level : levels_) {
    if (level.voxels().active_cells > 0) all.push_back(&level);
  }
  for (const TurningGrid& grid : turning_grids_) all.push_back(&grid.level());
  return all;
}

void Simulation::advance(Index steps) {
  const Index end = step() + steps;
  while (solid_coupling_ && solid_coupling_->next_after(step()) <= end) {
    stepper_->advance(solid_coupling_->next_after(step()) - step());
    // A GPU is still at those steps.
    solid_coupling_->solids().radiate();
    check_health();
    solid_coupling_->exchange(time());
  }
  stepper_->advance(end - step());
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
  for (const TurningGrid& grid : turning_grids_) {
    grid.simulation().resume_processes();
    grid.overset().show();
  }
}

std::optional<std::string> Simulation::review_step() {
  if (step() != next_review()) return std::nullopt;
  const std::optional<Scale> change = step_control_.review(step(), measure_peaks());
  if (!change) return std::nullopt;

  const AirTotals before = air_totals();
  const double ratio = change->value / schedule().stretch();
  Schedule changed = schedule();
  changed.begin_leg(step(), change->value, setup().time);
  change_step(changed);
  resume_processes();
  kept_values_[rescaled_key] = {{"mass", {rescaled_mass() + air_totals().mass - before.mass}}};
  return fmt::format("Time step: {:.6g} s from {:.6g} s on{}", units().time, time(),
                     ratio < 1 ? ", for " + change->cause : "");
}

void Simulation::change_step(const Schedule& changed) {
  const double ratio = changed.stretch() / schedule().stretch();
  for (const Level& level : levels_) {
    level.rescale_flow(ratio);
    for (const std::unique_ptr<Process>& process : level.processes()) process->rescale(ratio);
  }
  follow(changed);
  controls_->rescale(ratio);
  for (TurningGrid& grid : turning_grids_) {
    grid.simulation().change_step(changed);
    grid.overset().rescale(ratio);
  }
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
  if (setup().control_outputs) setup().control_outputs->save(values);
  step_control_.save(values);
  controls_->save(values);
  for (const Level& level : levels_) {
    StateValues own;
    for (const std::unique_ptr<Process>& process : level.processes()) process->save(own);
    add_with_prefix(values, level_prefix(level.number()), own);
  }
  save_integrals(values);
  if (solid_coupling_) solid_coupling_->save(values);
  for (const TurningGrid& grid : turning_grids_) {
    StateValues own = grid.simulation().save();
    grid.overset().save(own);
    add_with_prefix(values, turning_prefix(grid), own);
  }
  return values;
}

void Simulation::restore_schedule(const StateValues& values) {
  if (setup().control_outputs) setup().control_outputs->restore(values);
  Schedule kept = schedule();
  kept.restore(values);
  follow(std::move(kept));
  for (const TurningGrid& grid : turning_grids_) grid.simulation().follow(schedule());
}

void Simulation::restore(Index step, const StateValues& values) {
  step_control_.restore(step, values);
  controls_->restore(step, values);
  if (solid_coupling_) solid_coupling_->restore(values);
  for (const Level& level : levels_) {
    for (const std::unique_ptr<Process>& process : level.processes())
      process->restore(values_under(values, level_prefix(level.number())));
  }
  for (TurningGrid& grid : turning_grids_) {
    const StateValues own = values_under(values, turning_prefix(grid));
    grid.simulation().restore(step, own);
    grid.overset().restore(own);
  }
  resume_processes();
  kept_values_ = values;
}

void Simulation::check_health() {
  const std::optional<Stepper::Fault> fault = stepper_->find_fault();
  for (const TurningGrid& grid : turning_grids_) grid.simulation().check_health();
  if (!fault) return;
  const auto& [level, cell] = *fault;
  throw DivergenceError(fmt::format(
      "The flow blew up at time {:.6g} s (step {}), at {} in cell ({}, {}, {}){}. The air there is "
      "probably much faster than expected: try `time.step: {:.2g}`, a longer `time.ramp`, or "
      "smaller cells in narrow gaps.",
      time(), step(), setup().domain.place_text(levels_[level].block().lattice.centre(cell)), cell[0],
      cell[1], cell[2],
      setup().turning_frame
          ? " of the grid that turns with " + setup().parts[setup().turning_frame->part].name +
                ", as that lies at the start"
      : level > 0 ? fmt::format(" of level {}", level)
                  : "",
      two_digits_down(units().time / 2)));
}

std::optional<Index> averages_after(const StateValues& values) {
  const std::optional<double> step = find_number(values, averaging_key, "step");
  return step ? std::optional(static_cast<Index>(*step)) : std::nullopt;
}

std::optional<double> ambient_pressure(const StateValues& values) {
  return find_number(values, ambient_key, "pressure");
}

}  // namespace lbm
