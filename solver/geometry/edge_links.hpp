// Diagonal links at the edges where two surfaces meet.
#pragma once

#include "solver/geometry/voxels.hpp"

namespace lbm {

/// Cuts all diagonal links that lead round a sharp edge of two walls alike. Where the boundary layer is
/// thinner than a cell, such a link decides how the air leaves the edge: one that misses the edge keeps the
/// air attached, and one that clips it acts as a lip. A cube's drag would vary by a factor of two with its
/// place in the cells.
void cut_links_round_edges(Voxels& voxels);

/// Where a part's wall ends in an inlet or an outlet that lies along the grid, cuts the
/// diagonal links as if the wall went on. Otherwise the cells in that edge have other links than those along
/// the wall, and block an outlet: a duct of 18 cells would lose up to two dynamic pressures there. Both ends
/// must be alike, or the mass that slips along the wall does not add up.
void continue_walls_through_openings(Voxels& voxels);

}  // namespace lbm
