#pragma once

#include "kernels/grid/cell_map.hpp"

namespace lbm {

/// A stretch of a sequence of cells: of a list, or of a lattice of points, x fastest.
struct Selection {
  const Cell* list = nullptr;
  /// Point p of these is the cell at `origin + stride p`.
  Box points;
  Cell origin{};
  int stride = 1;
  Index first = 0;
  Index count = 0;
  /// Whether each entry of the list stands for the group that it begins. Only cells among `points` are meant.
  bool lists_groups = false;

  LBM_INLINE static Selection of(const Box& box) { return {.points = box, .count = box.count()}; }

  /// Holds all the air of a box, and costs no more than the map's cells do.
  LBM_INLINE static Selection stored_in(const CellMap& cells, const Box& box) {
    if (cells.is_dense()) return of(box);
    return {.list = cells.group_starts,
            .points = box,
            .count = cells.listed_groups * group_size,
            .lists_groups = true};
  }

  LBM_INLINE Cell cell(Index item) const {
    if (lists_groups) return list[group_of(first + item)] + Cell{place_in_group(first + item), 0, 0};
    if (list != nullptr) return list[first + item];
    const Cell point = points.cell(first + item);
    return origin + Cell{stride * point[0], stride * point[1], stride * point[2]};
  }
  LBM_INLINE bool means(const Cell& cell) const { return !lists_groups || points.holds(cell); }
};

}  // namespace lbm
