#pragma once

#include "solver/solids/thermal_plan.hpp"

namespace lbm {

/// Collective. Puts a column of nodes behind each of some elements, all of one patch that has layers. Heat
/// crosses the wall, and does not spread along it.
void add_layered_wall(const Setup& setup, const Voxels& voxels, int patch, std::span<const int> elements,
                      ThermalPlan& plan);

}  // namespace lbm
