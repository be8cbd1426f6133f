// The lists of cells by which one of two overset grids takes part in their coupling.
#pragma once

#include "kernels/turning/fill_receivers.hpp"
#include "solver/geometry/voxels.hpp"

namespace lbm {

/// Calls `visit` for the stored air cells among some of the whole grid, ghosts too.
void for_air_among(const Voxels& voxels, const CellSet& cells, const std::function<void(const Cell&)>& visit);

/// The stored offsets of the block's own air among them.
std::vector<Index> own_offsets(const Voxels& voxels, const CellSet& cells);

/// `centre` is in the lattice coordinates of the whole grid.
std::vector<Receiver> list_receivers(const Setup& setup, const Voxels& voxels, const CellSet& cells,
                                     const Vec3& centre);

std::vector<SeamCell> list_seam(const Voxels& voxels, const Overlap& overlap);

}  // namespace lbm
