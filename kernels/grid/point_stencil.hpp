#pragma once

#include "kernels/grid/grid.hpp"

namespace lbm {

/// A cell, or its image beyond a periodic or a slip face, and its share in the value at a point.
struct Neighbour {
  Cell cell;
  /// From the point to the cell, in cells.
  Triple<double> way;
  double weight;
  /// -1 on each axis on which the image is mirrored.
  Triple<double> signs;
};

/// The cells from which the value at a point is interpolated.
struct PointStencil {
  /// The nearest one.
  Cell home;
  /// Those that count, by the directions that lead to them from there.
  Directions cells : direction_count;
  /// Whether weights fall to zero over one and a half cells, and not over one as trilinear weights do.
  Directions is_wide : 1;
  /// Whether it holds only the home cell and one beside it along each axis, and is linear in those.
  Directions is_linear : 1;
  /// Of the point from the home cell's centre, in cells.
  Triple<double> shift;

  LBM_INLINE bool empty() const { return cells == 0; }
  LBM_INLINE double reach() const { return is_wide != 0 ? 1.5 : 1; }

  /// Its weight is not yet normalised.
  LBM_INLINE Neighbour neighbour(const Grid& grid, int direction) const {
    const Arrival arrival = grid.follow(home, direction);
    Neighbour found{arrival.cell, {}, 1, {}};
    LBM_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      const int step = component(direction, axis);
      const bool is_mirrored = component(arrival.direction, axis) != step;
      found.weight *= greater(0.0, reach() - ::fabs(step - shift[axis]));
      found.signs[axis] = is_mirrored ? -1 : 1;
      found.way[axis] = (is_mirrored ? 0 : step) - shift[axis];
    }
    if (is_linear != 0) found.weight = linear_weight(direction);
    return found;
  }

  LBM_INLINE double linear_weight(int direction) const {
    double own = 1;
    for (int face = 0; face < face_count; ++face) {
      if (!contains(cells, outward(face))) continue;
      const double weight = face_sign(face) * shift[face_axis(face)];
      if (direction == outward(face)) return weight;
      own -= weight;
    }
    return own;
  }

  /// Where another level has some of the cells round the point, it extrapolates from this one's. `usable` are
  /// the home cell's neighbours that it may take.
  LBM_INLINE void stay_on_level(Directions usable) {
    cells = bit(rest_direction);
    is_wide = 0;
    is_linear = 1;
    for (int axis = 0; axis < 3; ++axis) {
      const int towards = along(axis, shift[axis] < 0 ? -1 : 1);
      cells |= usable & bit(contains(usable, towards) ? towards : opposite(towards));
    }
  }

  /// The weights add up to one.
  template <class Visit>
  LBM_INLINE void for_neighbours(const Grid& grid, const Visit& visit) const {
    double total = 0;
    for (int i = 0; i < direction_count; ++i) total += contains(cells, i) ? neighbour(grid, i).weight : 0;
    for (int i = 0; i < direction_count; ++i) {
      if (!contains(cells, i)) continue;
      Neighbour next = neighbour(grid, i);
      next.weight /= total;
      visit(next);
    }
  }
};

}  // namespace lbm
