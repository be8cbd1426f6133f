// Where the air has little room, and the grid may give it another.
#pragma once

#include "solver/planning/forcing.hpp"

namespace lbm {

/// Collective. The greatest share of a whole face's inflow that parts stand in the way of. Throws a
/// SetupError if all of it must pass gaps whose cells have a quarter more or less than their true area.
double blockage(const Setup& setup, const Forcing& forcing);

/// Collective. Throws a SetupError for a gap that the grid closes, if it is the only way from one body of air
/// to another; or to a pocket, if `counts_pockets`.
void refuse_closed_gaps(const Setup& setup, const VoxelLevels& levels, bool counts_pockets);

}  // namespace lbm
