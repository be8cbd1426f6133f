#pragma once

#include <deque>
#include <utility>

#include "solver/planning/level_plan.hpp"
#include "solver/planning/memory_budget.hpp"
#include "solver/planning/time_step.hpp"
#include "solver/solids/thermal_plan.hpp"
#include "solver/turning/turning_region.hpp"

namespace lbm {

/// A setup as the grid sees it, with its time step: all that can be known before the flow takes its memory.
/// Making one is collective.
class Plan {
 public:
  /// Throws a SetupError for a setup that cannot run. The device must outlive the plan.
  Plan(Setup&& setup, Device& device, const Ranks& ranks);
  Plan(const Plan&) = delete;
  Plan& operator=(const Plan&) = delete;
  ~Plan() = default;

  const Setup& setup() const { return setup_; }
  const Diagnostics& diagnostics() const { return diagnostics_; }
  /// From coarse to fine.
  const std::deque<LevelPlan>& level_plans() const { return levels_; }
  const VoxelLevels& voxel_levels() const { return voxels_; }
  const Voxels& voxels_at(const Vec3& point) const { return voxels_[setup_.level_at(point)]; }
  /// Of the coarsest level, which covers the domain.
  const Voxels& voxels() const { return voxels_.front(); }
  const Block& block() const { return voxels().block; }
  const Units& units() const { return levels_.front().units; }

  const Ranks& ranks() const { return block().ranks; }
  /// The cells of a uniform grid, solid ones too; or the active cells of all levels.
  double cell_count() const { return counted_cells(1); }
  /// The same, times their steps in one of the coarsest level.
  double updates_per_step() const { return counted_cells(2); }
  /// In updates of ordinary cells, for a step of the coarsest level; and a level's share of that.
  double work_per_step() const;
  double time_share(int level) const { return std::ldexp(levels_[level].work, level) / work_per_step(); }
  /// In cells of the coarsest level. Only a simulation knows what turning parts take up.
  double air_cells() const { return air_cells_in(voxels_) - displaced_cells_; }
  double air_volume() const { return air_cells() * units().volume(); }
  const FlowScales& scales() const { return scales_; }
  const Schedule& schedule() const { return schedule_; }
  const Ambient& ambient() const { return ambient_; }

  Device& device() const { return device_; }

  /// Without their points.
  const std::vector<ScalarCondition>& conditions() const { return conditions_; }
  /// In the whole coarsest grid's cells.
  const std::vector<Vec3>& outlet_centres() const { return outlet_centres_; }

  /// Null if the case has neither solids nor radiation.
  const ThermalPlan* thermal_plan() const { return thermal_plan_.get(); }

  const std::vector<TurningRegion>& turning_regions() const { return turning_regions_; }
  /// The case of a region's own grid, which each rank runs alone. The plan must still have its lists.
  Setup setup_of(const TurningRegion& region) const;

  /// What this rank's block asks of the memory in a layout, while the plan still has its lists.
  MemoryLoad memory_load(Storage storage, const HostLoad& host) const;

 protected:
  /// These hand over what only the making of a simulation needs. The initial state may hold another run's
  /// flow.
  LevelLists take_lists(std::size_t level) { return std::exchange(levels_[level].lists, {}); }
  BoundaryControls take_boundary_controls() { return std::move(boundary_controls_); }
  void drop_initial_state() { setup_.initial = {}; }
  TimeTable& time_table() { return *time_table_; }
  /// The levels' units follow. Until the first call they are those of the longest step.
  void set_schedule(Schedule schedule);
  /// Takes in what the plan of a turning grid has found.
  void take_in(const TurningRegion& region, const Plan& turning);

 private:
  double counted_cells(double steps_per_level) const;
  void find_forcing(std::vector<LinkList>& links, std::span<const InterfaceFaceList> faces, Forcing& forcing,
                    Diagnostics& diagnostics);
  /// Returns the faces of each level towards the coarser one, if there are scalars.
  std::vector<InterfaceFaceList> list_interfaces(std::vector<LinkList>& links);
  void list_forcing(std::vector<LinkList> links, Forcing forcing, std::vector<InterfaceFaceList> faces);
  void find_overlaps();
  void finish_lists(int level);

  Setup setup_;
  Device& device_;
  Diagnostics diagnostics_;
  VoxelLevels voxels_;
  std::vector<TurningRegion> turning_regions_;
  std::unique_ptr<ThermalPlan> thermal_plan_;
  double displaced_cells_ = 0;
  std::deque<LevelPlan> levels_;
  FlowScales scales_;
  Schedule schedule_{};
  Ambient ambient_;
  std::vector<Vec3> outlet_centres_;
  std::vector<ScalarCondition> conditions_;
  BoundaryControls boundary_controls_;
  std::unique_ptr<TimeTable> time_table_;
};

}  // namespace lbm
