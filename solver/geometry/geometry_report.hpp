#pragma once

#include "solver/geometry/voxels.hpp"

namespace lbm {

/// Collective. Tells each part's size and defects and what was done about them, and warns of parts that touch
/// no air, of sealed pockets and of narrow gaps.
void report_geometry(const Setup& setup, const Voxels& voxels, Remarks& remarks);

}  // namespace lbm
