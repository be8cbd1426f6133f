#pragma once

#include <deque>
#include <string>
#include <vector>

#include "kernels/boundaries/advance_clock.hpp"
#include "solver/base/state_values.hpp"
#include "solver/grid/time_table.hpp"
#include "solver/planning/level_plan.hpp"
#include "solver/ranks/shared_sums.hpp"
#include "solver/setup/schedule.hpp"

namespace lbm {

/// What the levels of a run have in common, or must keep in step: the clocks with their fault flags, the
/// values in time, the outlets' control, and the mass that walls give back.
class Controls {
 public:
  /// A level's share.
  struct OfLevel {
    OfLevel(Device& device, const Launchpad& launchpad, const Ranks& ranks, const AdvanceClock& task);

    /// For each connected body of air.
    Buffer<ExactSum> present_defects, last_defects;
    Buffer<double> mass_corrections;
    /// The task that ends its step.
    AdvanceClock advance_clock;
    SharedSums shared_outlet_sums, shared_defects;
  };

  /// The plans must still have their lists. The device, the schedule and the table must outlive this.
  Controls(Device& device, Storage storage, const std::deque<LevelPlan>& levels, const Schedule& schedule,
           BoundaryControls boundaries, TimeTable& time_table);
  Controls(const Controls&) = delete;
  Controls& operator=(const Controls&) = delete;
  ~Controls() = default;

  /// Of the coarsest level's steps that have been handed to the device.
  Index step() const { return step_; }
  /// Since the start or the resume.
  bool has_stepped() const { return step_ > first_step_; }
  void count_steps(Index steps) { step_ += steps; }
  Index sample_count() const { return schedule_.samples_by(step_); }
  Index next_sample_step() const { return schedule_.next_sample_after(step_); }

  const Schedule& schedule() const { return schedule_; }
  TimeTable& time_table() const { return time_table_; }

  OfLevel& of(int level) { return levels_[level]; }
  const OfLevel& of(int level) const { return levels_[level]; }
  /// The tasks that must follow a level's step, for its links.
  std::vector<UpdateBoundaryValues> updates_of(int level, CutLink* links) const;
  bool has_outlets(int level) const { return has_outlets_[level]; }

  Clock* clock(int level) const { return clocks_.data() + level; }
  std::vector<Clock> read_clocks() const { return clocks_.download(); }
  bool has_walls(int level) const { return levels_[level].mass_corrections.count() > 0; }
  bool has_walls() const;

  /// Collective. The links must be updated after the last two.
  void save(StateValues& values) const;
  void restore(Index step, const StateValues& values);
  /// To follow a new leg, whose step is `ratio` times as long.
  void rescale(double ratio);

 private:
  void go_to(Index step);
  void restore_walls(OfLevel& level, const StateEntry& entry) const;

  Ranks ranks_;
  Launchpad launchpad_;
  const Schedule& schedule_;
  Index step_ = 0, first_step_ = 0;
  Buffer<Clock> clocks_;
  TimeTable& time_table_;
  std::deque<VaryingLinks> varying_links_;
  Buffer<TimeTableEntry> varying_inflows_;
  std::vector<std::string> outlet_names_;
  std::vector<bool> has_outlets_;
  Buffer<Outlet> outlets_;
  Buffer<OutletSums> outlet_sums_;
  std::deque<OfLevel> levels_;
};

}  // namespace lbm
