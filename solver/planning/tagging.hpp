#pragma once

#include "solver/geometry/voxels.hpp"

namespace lbm {

/// Collective. The cells of the next coarser level that a refinement asks to have covered, as far as they lie
/// in some bounds. There is at least one, unless it lies outside them or the domain.
CellSet tag_cells(const Setup& setup, const Geometry& geometry, const Refinement& refinement,
                  const Bounds& only, const Ranks& ranks);

/// Roughly and at once: the cells along the surfaces that a refinement names, on its own level.
double surface_cells(const Setup& setup, const Refinement& refinement);

}  // namespace lbm
