#include "solver/stepping/controls.hpp"

#include <algorithm>

namespace lbm {
namespace {

constexpr const char* walls_key = "leaks of the walls";

std::string outlet_key(const std::string& name) { return "outlet " + name; }

StateMembers<Outlet> outlet_members(const Outlet& outlet) {
  StateMembers<Outlet> members{{{"set_density", &Outlet::set_density},
                                {"density", &Outlet::density},
                                {"steady_speed", &Outlet::steady_speed},
                                {"entry_speed", &Outlet::entry_speed}}};
  if (outlet.orifice > 0) members.by_name["orifice_loss"] = &Outlet::orifice_loss;
  return members;
}

}  // namespace

Controls::OfLevel::OfLevel(Device& device, const Launchpad& launchpad, const Ranks& ranks,
                           const AdvanceClock& task)
    : present_defects(device, task.mass_defects.count),
      last_defects(device, task.mass_defects.count),
      mass_corrections(device, task.mass_defects.count),
      advance_clock(task),
      shared_outlet_sums(device, launchpad, ranks, task.outlet_sums(),
                         task.control.count * Index{sizeof(OutletSums)}),
      shared_defects(device, launchpad, ranks, last_defects.data(), last_defects.bytes()) {
  advance_clock.mass_defects = {present_defects.data(), last_defects.data(), mass_corrections.data(),
                                task.mass_defects.count};
}

Controls::Controls(Device& device, Storage storage, const std::deque<LevelPlan>& levels,
                   const Schedule& schedule, BoundaryControls boundaries, TimeTable& time_table)
    : ranks_(levels.front().voxels.block.ranks),
      launchpad_{device.kernels_for(storage), device.queue()},
      schedule_(schedule),
      clocks_(device, std::ssize(levels)),
      time_table_(time_table),
      varying_inflows_(device, boundaries.varying_inflows),
      outlet_names_(boundaries.outlet_names),
      has_outlets_(boundaries.has_outlets),
      outlets_(device, std::ssize(boundaries.outlets)),
      outlet_sums_(device, clocks_.count() * outlets_.count()) {
  const auto count = static_cast<int>(levels.size());
  go_to(0);
  for (const VaryingBoundary& each : boundaries.varying) varying_links_.emplace_back(device, each);
  OutletControl control{.outlets = outlets_.data(),
                        .count = static_cast<int>(outlets_.count()),
                        .sums = outlet_sums_.data(),
                        .level = boundaries.control_level(),
                        .area_ratio = levels[std::min(1, count - 1)].voxels.block.lattice.area_share(),
                        .time_table = time_table.view(boundaries.control_level()),
                        .varying_inflows = varying_inflows_.data(),
                        .varying_count = static_cast<int>(varying_inflows_.count()),
                        .inflow = boundaries.inflow};
  for (int level = 0; level < count; ++level) {
    const Voxels& voxels = levels[level].voxels;
    control.air_cells += static_cast<double>(voxels.active_cells) * voxels.block.lattice.volume_share();
  }
  if (control.inflow != 0 || control.varying_count > 0)
    control.echo_steps = std::ldexp(schedule.echo_steps, control.level);
  ExactSum area;
  for (const Outlet& outlet : boundaries.outlets) area.add(outlet.area);
  const double section = control.air_cells / std::ranges::max(levels.front().voxels.block.whole.cells);
  control.area = std::sqrt(area.value() * std::max(area.value(), section));
  for (int level = 0; level < count; ++level) {
    levels_.emplace_back(device, launchpad_, ranks_,
                         AdvanceClock{clocks_.data(),
                                      level,
                                      count,
                                      std::ldexp(schedule.ramp_steps, level),
                                      control,
                                      {.count = levels[level].lists.boundary.walls.region_count}});
  }
  outlets_.upload(boundaries.outlets);
}

std::vector<UpdateBoundaryValues> Controls::updates_of(int level, CutLink* links) const {
  std::vector<UpdateBoundaryValues> tasks;
  for (const VaryingLinks& each : varying_links_)
    tasks.push_back(each.task(time_table_.view(level), links, clock(level)));
  std::erase_if(tasks, [](const UpdateBoundaryValues& task) { return task.count == 0; });
  return tasks;
}

bool Controls::has_walls() const {
  return std::ranges::any_of(levels_, [](const OfLevel& each) { return each.mass_corrections.count() > 0; });
}

void Controls::go_to(Index step) {
  step_ = step;
  const Leg& leg = schedule_.legs.back();
  std::vector<Clock> clocks;
  for (int level = 0; level < clocks_.count(); ++level) {
    clocks.push_back({step << level, smooth_ramp(schedule_.elapsed_at(step), schedule_.ramp_steps),
                      leg.stretch, leg.step << level, std::ldexp(leg.start, level)});
  }
  clocks_.upload(clocks);
  time_table_.forget();
  time_table_.prepare(step);
}

void Controls::rescale(double ratio) {
  std::vector<Outlet> outlets = outlets_.download();
  for (Outlet& outlet : outlets) outlet.rescale(ratio);
  outlets_.upload(outlets);
  go_to(step_);
}

void Controls::save(StateValues& values) const {
  const std::vector<Outlet> outlets = outlets_.download();
  for (std::size_t i = 0; i < outlets.size(); ++i)
    values[outlet_key(outlet_names_[i])] = outlet_members(outlets[i]).save(outlets[i]);

  for (int level = 0; level < std::ssize(levels_); ++level) {
    std::vector<ExactSum> sums = levels_[level].last_defects.download();
    ranks_.add_up(std::span(sums));
    std::vector<double> defects;
    for (const ExactSum& sum : sums) defects.push_back(sum.value());
    values[level_prefix(level) + walls_key] = {
        {"mass_corrections", levels_[level].mass_corrections.download()}, {"last_defects", defects}};
  }
}

void Controls::restore(Index step, const StateValues& values) {
  std::vector<Outlet> outlets = outlets_.download();
  for (std::size_t i = 0; i < outlets.size(); ++i)
    outlet_members(outlets[i]).restore(values.at(outlet_key(outlet_names_[i])), outlets[i]);
  outlets_.upload(outlets);
  for (int level = 0; level < std::ssize(levels_); ++level)
    restore_walls(levels_[level], values.at(level_prefix(level) + walls_key));
  first_step_ = step;
  go_to(step);
}

/// Format 1 has none unless the wall model was on.
void Controls::restore_walls(OfLevel& level, const StateEntry& entry) const {
  const std::vector<double>& defects = entry.at("last_defects");
  if (std::ssize(defects) != level.last_defects.count()) return;
  std::vector<ExactSum> sums(defects.size());
  for (std::size_t i = 0; i < sums.size() && ranks_.is_first(); ++i) sums[i].add(defects[i]);
  level.present_defects.clear();
  level.last_defects.upload(sums);
  level.mass_corrections.upload(entry.at("mass_corrections"));
}

}  // namespace lbm
