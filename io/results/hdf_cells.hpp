#pragma once

#include "io/hdf5/hdf5_node.hpp"
#include "solver/monitors/snapshot.hpp"

namespace lbm {

Hdf5Node::Number number_of(const PointArray& array);

/// Collective. A snapshot that lists cells, as a VTKHDF unstructured grid of one piece. The cells stand rank
/// by rank, and within those level by level.
void write_hdf_cells(const Hdf5Node& grid, const Hdf5Node& record, const Snapshot& snapshot,
                     const Ranks& ranks, bool compress);
/// Collective. No less than that takes.
Index hdf_cells_bytes(const Snapshot& snapshot, const Ranks& ranks);

}  // namespace lbm
