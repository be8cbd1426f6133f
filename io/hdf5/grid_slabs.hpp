// Boxes of cells as parts of datasets, whose shape is (nz, ny, nx) or (nz, ny, nx, components).
#pragma once

#include "io/hdf5/hdf5_node.hpp"
#include "kernels/grid/box.hpp"

namespace lbm {

inline Hdf5Node::Extents extents_of(const Triple<int>& cells, Index components) {
  Hdf5Node::Extents extents(cells.rbegin(), cells.rend());
  if (components != 1) extents.push_back(components);
  return extents;
}

inline Hdf5Node::Slab slab_of(const Box& box, Index components) {
  if (box.is_empty()) return {};
  return {extents_of(box.begin, components == 1 ? 1 : 0), extents_of(box.size(), components)};
}

/// The size of the largest stretch of a box, of up to so many cells, that is itself a box.
inline Triple<int> stretch_of(const Triple<int>& cells, Index most_cells) {
  Triple<int> size{};
  for (int axis = 0; axis < 3; ++axis) {
    size[axis] = static_cast<int>(std::clamp<Index>(most_cells, 1, cells[axis]));
    most_cells /= cells[axis];
  }
  return size;
}

/// Cuts a box into such stretches, which bounds the memory that a transfer needs. Empty ones follow, until
/// each rank has as many as any other, so that all can make the same collective calls.
inline std::vector<Box> stretches(const Box& box, Index cell_bytes, const Ranks& ranks) {
  std::vector<Box> pieces;
  if (!box.is_empty()) {
    const Triple<int> size = stretch_of(box.size(), most_transfer_bytes / cell_bytes);
    for (Cell at = box.begin; at[2] < box.end[2]; at[2] += size[2]) {
      for (at[1] = box.begin[1]; at[1] < box.end[1]; at[1] += size[1]) {
        for (at[0] = box.begin[0]; at[0] < box.end[0]; at[0] += size[0])
          pieces.push_back(box.overlap({at, at + size}));
      }
    }
  }
  pieces.resize(static_cast<std::size_t>(ranks.greatest(static_cast<double>(pieces.size()))));
  return pieces;
}

}  // namespace lbm
