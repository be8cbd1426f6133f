#pragma once

#include "kernels/flow/transfer.hpp"
#include "kernels/grid/point_stencil.hpp"

namespace lbm {

/// A uniform lattice of points, of any spacing, in the cells of a level.
struct Resampling {
  /// In cells: the first point from the domain's corner, and the spacing along each axis. They double exactly
  /// from level to level, so that all agree on where a point lies.
  Triple<double> first{}, step{};
  /// The whole grid's cells, and the first that the block stores.
  Cell cells{}, origin{};
  bool is_on = false;

  LBM_INLINE double place(int axis, int point) const { return first[axis] + point * step[axis] - 0.5; }
  /// The cell of the whole grid that holds a point.
  LBM_INLINE int home(int axis, int point) const {
    return static_cast<int>(
        greater(0.0, lesser(::floor(first[axis] + point * step[axis]), cells[axis] - 1.0)));
  }
  /// The first of the points from `begin` up to `end` that lies past a plane between cells; or else `end`.
  int first_past(int axis, int plane, int begin, int end) const {
    while (begin < end) {
      const int middle = begin + (end - begin) / 2;
      if (home(axis, middle) < plane) {
        begin = middle + 1;
      } else {
        end = middle;
      }
    }
    return begin;
  }
  LBM_INLINE Cell home(const Cell& point) const {
    return {home(0, point[0]), home(1, point[1]), home(2, point[2])};
  }
};

/// A task that reads the selected cells; or, with a resampling, the selected points of that.
struct ReadingTask : CellTask {
  /// The cells that it may read by themselves.
  Box box;
  /// The cut links of each boundary cell.
  const Directions* cuts;
  Resampling resampling;

  /// The cell of an item, or the one that holds its point.
  LBM_INLINE Cell home(Index item) const {
    return resampling.is_on ? resampling.home(selection.cell(item)) - resampling.origin
                            : selection.cell(item);
  }
  LBM_INLINE bool is_air(const Cell& cell) const {
    return box.holds(cell) && !field.mask.is_solid(field.cells.offset(cell));
  }

  /// Of an item whose home is air. It takes no cell from behind a surface.
  LBM_INLINE PointStencil stencil(Index item) const {
    const Cell cell = home(item);
    PointStencil found{cell, 0, 0, 0, {}};
    for (int axis = 0; axis < 3; ++axis)
      found.shift[axis] =
          resampling.place(axis, selection.cell(item)[axis]) - (cell[axis] + resampling.origin[axis]);
    const Index at = field.cells.offset(cell);
    const bool is_boundary = (field.mask.groups[group_of(at)].boundary >> place_in_group(at) & 1U) != 0;
    const Directions cut = is_boundary ? cuts[field.mask.boundary_number(at)] : 0;
    Directions usable = 0;
    bool meets_other_level = false;
    for (int i = 0; i < direction_count; ++i) {
      const Neighbour neighbour = found.neighbour(field.cells.grid, i);
      const bool counts = neighbour.weight > 1e-9;
      if (contains(cut, i) || (!counts && moving_axes(i) > 1)) continue;
      const bool is_own_level = !field.mask.is_solid(field.cells.offset(neighbour.cell));
      if (is_own_level) usable |= bit(i);
      if (is_own_level && counts) found.cells |= bit(i);
      meets_other_level = meets_other_level || (counts && !is_own_level);
    }
    if (meets_other_level) found.stay_on_level(usable);
    return found;
  }
};

}  // namespace lbm
