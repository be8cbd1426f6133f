// Puts a setup's profiles on the grid. Both throw a SetupError where a profile has no finite value in the
// air.
#pragma once

#include "solver/flow.hpp"

namespace lbm {

void set_sources(Flow& flow, const Setup& setup, const Sources& sources, const Voxels& voxels,
                 const Units& units);

/// Collective. The sources must be set first. Warm or cold air starts with the pressure that bears its
/// weight, which is ambient at the outlets: their centres, in the whole grid's cells.
void set_initial_state(Flow& flow, const Setup& setup, const Voxels& voxels, const Units& units,
                       const std::vector<Vec3>& outlets);

}  // namespace lbm
