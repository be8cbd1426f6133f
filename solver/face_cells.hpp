#pragma once

#include "kernels/grid.hpp"

namespace lbm {

/// Calls `visit(cell)` for each cell of the layer next to a face of the domain.
template <class Visit>
void for_cells_at_face(const Grid& grid, int face, const Visit& visit) {
  const int a = face_axis(face);
  const int b = (a + 1) % 3;
  const int c = (a + 2) % 3;
  Cell cell{};
  cell[a] = face_sign(face) > 0 ? grid.cells[a] - 1 : 0;
  for (cell[c] = 0; cell[c] < grid.cells[c]; ++cell[c]) {
    for (cell[b] = 0; cell[b] < grid.cells[b]; ++cell[b]) visit(cell);
  }
}

/// The direction that leaves the domain straight through a face.
inline int outward(int face) { return along(face_axis(face), face_sign(face)); }

}  // namespace lbm
