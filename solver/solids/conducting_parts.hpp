#pragma once

#include "solver/solids/thermal_plan.hpp"

namespace lbm {

/// Gives each part that has a material its grid, its body and its power.
void add_conducting_parts(const Setup& setup, const VoxelLevels& levels, ThermalPlan& plan);

/// Collective. To follow all that attaches to their grids.
void start_conducting_parts(const Setup& setup, const Block& block, ThermalPlan& plan);

}  // namespace lbm
