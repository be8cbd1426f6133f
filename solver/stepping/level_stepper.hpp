#pragma once

#include <vector>

#include "solver/refinement/interface.hpp"
#include "solver/stepping/level.hpp"
#include "solver/stepping/step_timer.hpp"

namespace lbm {

/// The order of the work in one level's step. Its functions that act are collective.
class LevelStepper {
 public:
  /// The interfaces are null where there is no such level. All arguments must outlive this.
  LevelStepper(Device& device, Controls& controls, Level& level, StepTimer& timer,
               const Interface* to_coarser, const Interface* to_finer);
  LevelStepper(const LevelStepper&) = delete;
  LevelStepper& operator=(const LevelStepper&) = delete;
  ~LevelStepper() = default;

  /// The two steps of a finer level lie between the first two. Turning grids are coupled before the last.
  void begin_step();
  void sweep();
  void launch_processes();
  Index step() const { return step_; }

  /// Takes the level's own count of steps as it is; or moves to it as if those between had been launched.
  void jump_to(Index step) { step_ = step; }
  void count_to(Index step);
  void update_boundary_values() const;
  /// Its processes repeat themselves after so many steps.
  int period() const { return period_; }

 private:
  struct Stage {
    const char* name;
    Boundary boundary;
    std::vector<Sweeps::List> tiles;
  };

  /// A sweep that applies the boundary's corrections itself gathers into the rows that it is given. The other
  /// kind pushes out of them, and is corrected afterwards.
  bool sweep_gathers() const { return level_.launchpad().kernels.correction_bytes > 0; }
  bool controls_outlets() const { return level_.number() == own_.advance_clock.control.level; }
  void lap(const char* name, Phase phase) { timer_.lap(name, phase, level_.number()); }
  void list_tiles();
  void measure_outlets() const;
  void launch_interfaces();
  void launch_with_exchange();
  void unpack(Halo::Kind kind);
  void launch_stage(const Stage& stage);
  void launch_links(const Boundary& boundary);

  Device& device_;
  Controls::OfLevel& own_;
  Clock* clock_;
  bool has_outlets_;
  Level& level_;
  Fields& fields_;
  StepTimer& timer_;
  const Interface *to_coarser_, *to_finer_;
  /// Null on one rank.
  GhostExchange* ghosts_;
  Stage inner_, outer_;
  std::vector<UpdateBoundaryValues> updates_;
  std::vector<SharedSums*> shared_sums_;
  int period_ = 1;
  Index step_ = 0;
};

}  // namespace lbm
