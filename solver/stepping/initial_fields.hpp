#pragma once

#include <deque>

#include "solver/stepping/level.hpp"

namespace lbm {

/// Gives each cell its viscosity and acceleration, if it has its own, in the level's present units.
void fill_medium(const Level& level, const Setup& setup);

/// Collective. Puts a setup's profiles on the levels, and starts their processes. Warm or cold air starts
/// with the pressure that bears its weight, which is ambient at the outlets: their centres, in the whole
/// coarsest grid's cells. Throws a SetupError where a profile has no finite value in the air.
void set_initial_state(std::deque<Level>& levels, const Setup& setup, const std::vector<Vec3>& outlets);

}  // namespace lbm
