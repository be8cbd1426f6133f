#pragma once

#include "kernels/scalars/scalar_field.hpp"
#include "solver/zones/zone_cells.hpp"

namespace lbm {

/// For all stored cells. A face is open between two active cells whose link no surface cuts. Cells at a
/// closed face or at the gate of a filter are flat.
std::vector<FaceGroup> find_open_faces(const Setup& setup, const Voxels& voxels, CellMask stepped,
                                       const std::vector<ZoneCells>& zones);

}  // namespace lbm
