#pragma once

#include "solver/boundaries/ambient.hpp"
#include "solver/solids/thermal_plan.hpp"

namespace lbm {

/// All that drives the air of a setup, on the grid but before there is a time step.
struct Forcing {
  const VoxelLevels& levels;
  std::vector<BoundaryValues> boundary_values;
  /// By level, one for each of the setup's.
  std::vector<std::vector<ZoneCells>> zones;
  /// By level.
  std::vector<ScalarConditions> conditions;
  Ambient ambient;
  /// Null without solids. It has their parts, but not yet their walls.
  const ThermalPlan* solids = nullptr;

  const Ranks& ranks() const { return levels.front().block.ranks; }
};

}  // namespace lbm
