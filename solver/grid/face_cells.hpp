#pragma once

#include "solver/grid/block.hpp"

namespace lbm {

/// The block's own cells in the layer next to a face of the domain. It may have none.
inline Box cells_at_face(const Block& block, int face) {
  const int axis = face_axis(face);
  Box layer = block.whole.box();
  layer.begin[axis] = face_sign(face) > 0 ? layer.end[axis] - 1 : 0;
  layer.end[axis] = layer.begin[axis] + 1;
  return layer.shifted(Cell{} - block.origin).overlap(block.own);
}

template <class Visit>
void for_cells_at_face(const Block& block, int face, const Visit& visit) {
  const Box layer = cells_at_face(block, face);
  for (Index i = 0; i < layer.count(); ++i) visit(layer.cell(i));
}

inline bool is_at_closed_side(const Grid& grid, const Cell& cell) {
  return !grid.follow(cell, 0).survives || !grid.follow(cell, opposite(0)).survives;
}

/// Of a cell, for a direction along an axis.
inline std::uint8_t face_towards(int direction) {
  const int axis = dominant_axis(link_vector(direction));
  return static_cast<std::uint8_t>(face_of(axis, component(direction, axis)));
}

}  // namespace lbm
