#include "solver/stepping/level_stepper.hpp"

#include <numeric>

namespace lbm {

namespace {

/// The rows of `outer` that are not in `inner`, which lies within it.
std::vector<Rows> rows_between(const Rows& inner, const Rows& outer) {
  std::vector<Rows> pieces{{outer.y_begin, outer.y_end, outer.z_begin, inner.z_begin},
                           {outer.y_begin, inner.y_begin, inner.z_begin, inner.z_end},
                           {inner.y_end, outer.y_end, inner.z_begin, inner.z_end},
                           {outer.y_begin, outer.y_end, inner.z_end, outer.z_end}};
  std::erase_if(pieces, [](const Rows& rows) { return rows.count() == 0; });
  return pieces;
}

/// A CPU that sweeps cannot move messages on, so it pauses once to do that.
std::vector<Rows> with_pause(const Rows& rows) {
  const int z = rows.z_begin + (rows.z_end - rows.z_begin) / 4;
  return rows_between({rows.y_begin, rows.y_end, z, z}, rows);
}

}  // namespace

LevelStepper::LevelStepper(Device& device, Controls& controls, Level& level, StepTimer& timer,
                           const Interface* to_coarser, const Interface* to_finer)
    : device_(device),
      own_(controls.of(level.number())),
      clock_(controls.clock(level.number())),
      has_outlets_(controls.has_outlets(level.number())),
      level_(level),
      fields_(level.fields()),
      timer_(timer),
      to_coarser_(to_coarser),
      to_finer_(to_finer),
      ghosts_(fields_.halo(flow_field)),
      inner_{ghosts_ != nullptr ? "inner sweep" : "sweep", level.boundaries().inner()},
      outer_{"outer sweep", level.boundaries().outer()},
      updates_(controls.updates_of(level.number(), level.boundaries().links())),
      shared_sums_{&own_.shared_defects} {
  if (controls_outlets()) shared_sums_.push_back(&own_.shared_outlet_sums);
  for (const std::unique_ptr<Process>& process : level.processes()) {
    if (process->period() > 0) period_ = std::lcm(period_, process->period());
    if (SharedSums* const sums = process->shared_sums()) shared_sums_.push_back(sums);
  }
  list_tiles();
  update_boundary_values();
}

void LevelStepper::count_to(Index step) {
  if ((step - step_) % 2 != 0) fields_.swap();
  step_ = step;
}

void LevelStepper::begin_step() {
  if (has_outlets_ && !controls_outlets()) {
    measure_outlets();
    own_.shared_outlet_sums.add_up();
  }
  if (to_finer_ == nullptr) return;
  to_finer_->offer();
  lap("offer", Phase::interfaces);
}

void LevelStepper::sweep() {
  if (sweep_gathers()) launch_interfaces();
  ghosts_ != nullptr ? launch_with_exchange() : launch_stage(inner_);
  if (!sweep_gathers()) {
    launch_interfaces();
    launch_links(level_.boundaries().all());
  }
  if (to_coarser_ != nullptr) {
    to_coarser_->pass_on(static_cast<int>(step_ % 2));
    lap("pass on", Phase::interfaces);
  }
  level_.launchpad().launch(own_.advance_clock);
  update_boundary_values();
  lap("clock", Phase::boundaries);
  count_to(step_ + 1);
}

void LevelStepper::measure_outlets() const {
  level_.launchpad().launch(MeasureOutlets{fields_.flow(), level_.medium(), level_.boundaries().all(), clock_,
                                           own_.advance_clock.outlet_sums()});
}

void LevelStepper::launch_interfaces() {
  if (to_coarser_ != nullptr) {
    to_coarser_->exchange(static_cast<int>(step_ % 2));
    lap("ports", Phase::interfaces);
  }
  if (to_finer_ != nullptr) {
    to_finer_->collect();
    lap("collect", Phase::interfaces);
  }
}

void LevelStepper::list_tiles() {
  const Block& block = level_.block();
  const Rows inner = sweep_gathers() ? inner_rows(block) : block.own.rows();
  const Box all = sweep_gathers() ? block.own : block.own.grown({1, 1, 1}).overlap(block.grid.box());
  const bool pauses = ghosts_ != nullptr && !device_.is_gpu();
  for (const Rows& rows : pauses || inner.count() == 0 ? with_pause(inner) : std::vector{inner})
    inner_.tiles.push_back(level_.sweeps().list(rows));
  for (const Rows& rows : rows_between(inner, all.rows())) outer_.tiles.push_back(level_.sweeps().list(rows));
}

void LevelStepper::launch_processes() {
  for (const std::unique_ptr<Process>& process : level_.processes()) process->control();
  for (const std::unique_ptr<Process>& process : level_.processes()) {
    if (process->period() == 0 || step_ % process->period() != 0) continue;
    if (!process->sets_forces()) level_.refresh_forces();
    process->advance();
    process->sets_forces() ? lap("zones", Phase::boundaries) : lap("scalars", Phase::scalars);
  }
}

void LevelStepper::launch_with_exchange() {
  if (has_outlets_ && controls_outlets()) measure_outlets();
  for (SharedSums* sums : shared_sums_) sums->pack();
  ghosts_->pack();
  lap("pack", Phase::exchange);

  // A GPU goes straight on to the inner rows, while its host sees to the messages.
  const bool runs_ahead = device_.is_gpu() && !ghosts_->has_row_ends();
  if (runs_ahead) launch_stage(inner_);
  ghosts_->post();
  const double posted = timer_.host_seconds();
  for (SharedSums* sums : shared_sums_) sums->post();
  ghosts_->receive(Halo::row_ends);
  if (!runs_ahead) {
    unpack(Halo::row_ends);
    launch_stage(inner_);
  }

  ghosts_->receive(Halo::rim);
  for (SharedSums* sums : shared_sums_) sums->wait_and_unpack();
  timer_.note_messages(posted);
  unpack(Halo::rim);
  launch_stage(outer_);
}

void LevelStepper::unpack(Halo::Kind kind) {
  ghosts_->unpack(kind);
  level_.refresh_forces();
  lap("wait and unpack", Phase::exchange);
}

void LevelStepper::launch_stage(const Stage& stage) {
  if (sweep_gathers()) launch_links(stage.boundary);
  for (const Sweeps::List& tiles : stage.tiles) {
    level_.sweeps().launch(tiles, fields_.stepped(fields_.flow()), fields_.stepped(fields_.next_flow()),
                           clock_);
    if (ghosts_ != nullptr) ghosts_->nudge();
  }
  lap(stage.name, Phase::sweep);
}

void LevelStepper::launch_links(const Boundary& boundary) {
  if (boundary.cell_count == 0) return;
  level_.launchpad().launch(ApplyBoundaryConditions{
      fields_.flow(), fields_.next_flow(), level_.medium(), boundary, clock_,
      ghosts_ == nullptr && controls_outlets() ? own_.advance_clock.outlet_sums() : nullptr});
  lap("links", Phase::boundaries);
}

void LevelStepper::update_boundary_values() const {
  for (const UpdateBoundaryValues& update : updates_) level_.launchpad().launch(update);
}

}  // namespace lbm
