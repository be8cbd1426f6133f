#include "solver/stepping/stepper.hpp"

#include <algorithm>
#include <limits>
#include <numeric>
#include <tuple>

namespace lbm {

Stepper::Stepper(Device& device, Controls& controls, std::deque<Level>& levels,
                 const std::deque<Interface>& interfaces)
    : device_(device), controls_(controls), levels_(levels), timer_(device, static_cast<int>(levels.size())) {
  for (std::size_t level = 0; level < levels.size(); ++level) {
    steppers_.emplace_back(device, controls, levels[level], timer_,
                           level > 0 ? &interfaces[level - 1] : nullptr,
                           level < interfaces.size() ? &interfaces[level] : nullptr);
    period_ = std::lcm(period_, steppers_.back().period());
  }
}

void Stepper::advance(Index steps) {
  for (const Index end = controls_.step() + steps; controls_.step() < end;) {
    const Index sample_step = controls_.next_sample_step();
    Index stop = std::min({end, sample_step, controls_.time_table().ready_until()});
    for (const Turning& grid : turning_)
      stop = std::min(stop, grid.stepper.controls_.time_table().ready_until());
    launch_steps(stop - controls_.step());
    count_steps(stop - controls_.step());
    for (const Turning& grid : turning_) {
      if (stop == sample_step || stop == end) grid.overset.show();
    }
    if (stop == sample_step) sample();
  }
}

void Stepper::count_steps(Index steps) {
  controls_.count_steps(steps);
  if (controls_.time_table().prepare(controls_.step())) {
    for (const LevelStepper& stepper : steppers_) stepper.update_boundary_values();
  }
  for (const Turning& grid : turning_) grid.stepper.count_steps(steps);
}

void Stepper::sample() const {
  for (const Level& level : levels_) {
    for (const std::unique_ptr<Process>& process : level.processes()) {
      if (level.voxels().active_cells > 0) process->sample(controls_.step());
    }
  }
  for (const Turning& grid : turning_) grid.stepper.sample();
}

std::optional<Stepper::Fault> Stepper::find_fault() {
  const std::vector<Clock> clocks = controls_.read_clocks();
  const Ranks& ranks = levels_.front().block().ranks;
  const bool has_fault =
      std::ranges::any_of(clocks, [](const Clock& clock) { return clock.fault_mark != 0; });
  if (!ranks.any(has_fault)) return std::nullopt;
  // The earliest comes first, in steps of the finest level; and of those the finest level's, and its last
  // cell.
  using Order = std::array<Index, 3>;
  const auto finest = static_cast<int>(levels_.size()) - 1;
  Order first{std::numeric_limits<Index>::max()};
  for (int level = 0; level <= finest && has_fault; ++level) {
    steppers_[level].count_to(clocks[level].step);
    if (clocks[level].fault_mark == 0) continue;
    const Block& block = levels_[level].block();
    const Cell cell =
        levels_[level].voxels().bricks.map().cell_at(static_cast<Index>(clocks[level].fault_mark) - 1);
    first = std::min(first, {clocks[level].step << (finest - level), -level,
                             -block.whole.box().number(block.to_whole(cell))});
  }
  first = std::ranges::min(ranks.each(first));
  controls_.count_steps((first[0] >> finest) - controls_.step());
  return Fault{static_cast<int>(-first[1]), levels_[-first[1]].block().whole.box().cell(-first[2])};
}

void Stepper::follow_clock() {
  replays_.clear();
  step_ = controls_.step();
  for (std::size_t level = 0; level < steppers_.size(); ++level) {
    steppers_[level].jump_to(step_ << level);
    steppers_[level].update_boundary_values();
  }
}

void Stepper::launch_steps(Index steps) {
  const Ranks& ranks = levels_.front().block().ranks;
  ranks.agree();
  const Index end = step_ + steps;
  if (steps > 0 && timer_.is_due()) {
    timer_.start();
    for (int timed = 0; timed < 3 && step_ < end; ++timed, ++step_) launch_step(0);
    timer_.stop();
  }
  for (; ranks.count() > 1 && step_ < end; ++step_) launch_step(0);
  const Index steps_per_replay = std::max(1, 24 >> levels_.size());
  while (step_ < end) replay(static_cast<int>(std::min(end - step_, steps_per_replay)));
}

void Stepper::launch_step(std::size_t level) {
  steppers_[level].begin_step();
  for (int half = 0; half < 2 && level + 1 < steppers_.size(); ++half) launch_step(level + 1);
  const auto for_turning = [&](const char* name, Phase phase,
                               const std::function<void(const Turning&)>& work) {
    for (const Turning& grid : turning_) {
      if (!grid.lies_in(level)) continue;
      work(grid);
      timer_.lap(name, phase, static_cast<int>(level));
    }
  };
  LevelStepper& own = steppers_[level];
  for_turning("seam", Phase::interfaces, [](const Turning& grid) { grid.overset.begin_step(); });
  for_turning("turning sweep", Phase::sweep, [](const Turning& grid) { grid.level().sweep(); });
  own.sweep();
  for_turning("fringes", Phase::interfaces, [&](const Turning& grid) { grid.overset.exchange(own.step()); });
  own.launch_processes();
  for_turning("turning frame", Phase::interfaces, [&](const Turning& grid) {
    grid.level().launch_processes();
    grid.overset.finish_step(own.step());
  });
}

void Stepper::count_to(Index step) {
  step_ = step;
  for (std::size_t level = 0; level < steppers_.size(); ++level) steppers_[level].count_to(step << level);
  for (const Turning& grid : turning_) grid.stepper.count_to(step);
}

/// The finer levels take an even number of steps in each, so they always start from the same buffer.
void Stepper::replay(int steps) {
  std::function<void()>& recorded =
      replays_[{levels_.front().fields().current(), static_cast<int>(step_ % period_), steps}];
  if (!recorded) {
    recorded = device_.record([this, steps] {
      for (int step = 0; step < steps; ++step) launch_step(0);
      // Back to where these steps began.
      count_to(step_);
    });
  }
  recorded();
  count_to(step_ + steps);
}

}  // namespace lbm
