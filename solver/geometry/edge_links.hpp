#pragma once

#include "solver/geometry/voxels.hpp"

namespace lbm {

/// Collective. Cuts all diagonal links that lead round a sharp edge of two walls alike, and returns
/// whether any block had one. Where the boundary layer is thinner than a cell, such a link decides how the
/// air leaves the edge: one that misses the edge keeps the air attached, and one that clips it acts as a lip.
/// A cube's drag would vary by a factor of two with its place in the cells.
bool cut_links_round_edges(Voxels& voxels);

}  // namespace lbm
