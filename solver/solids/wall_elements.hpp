#pragma once

#include "solver/solids/thermal_plan.hpp"

namespace lbm {

/// Collective. Completes a plan with the surfaces at which solids, radiation and air meet. The sites of
/// coupled walls, on each level, get their elements, and weights that add up to the true areas.
void add_wall_elements(const Setup& setup, const VoxelLevels& levels,
                       std::vector<ScalarConditions>& conditions, ThermalPlan& plan,
                       Diagnostics& diagnostics);

}  // namespace lbm
