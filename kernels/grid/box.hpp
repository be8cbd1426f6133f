// Sets of cells along the axes.
#pragma once

#include "kernels/base/number.hpp"

namespace lbm {

using Cell = Triple<int>;

LBM_INLINE Cell operator+(const Cell& a, const Cell& b) { return {a[0] + b[0], a[1] + b[1], a[2] + b[2]}; }
LBM_INLINE Cell operator-(const Cell& a, const Cell& b) { return {a[0] - b[0], a[1] - b[1], a[2] - b[2]}; }

/// A box of whole rows: y and z from `begin` up to `end`.
struct Rows {
  int y_begin, y_end, z_begin, z_end;

  LBM_INLINE int height() const { return y_end - y_begin; }
  LBM_INLINE Index count() const { return Index{height()} * (z_end - z_begin); }
  LBM_INLINE Cell start(Index row) const {
    return {0, y_begin + static_cast<int>(row % height()), z_begin + static_cast<int>(row / height())};
  }
  LBM_INLINE bool holds(const Cell& cell) const {
    return cell[1] >= y_begin && cell[1] < y_end && cell[2] >= z_begin && cell[2] < z_end;
  }
};

/// The cells from `begin` up to `end`, counted with x fastest.
struct Box {
  Cell begin{}, end{};

  LBM_INLINE Triple<int> size() const { return end - begin; }
  LBM_INLINE Index count() const { return Index{end[0] - begin[0]} * rows().count(); }
  LBM_INLINE bool is_empty() const { return begin[0] == end[0] || begin[1] == end[1] || begin[2] == end[2]; }
  LBM_INLINE Rows rows() const { return {begin[1], end[1], begin[2], end[2]}; }
  LBM_INLINE bool holds(const Cell& cell) const {
    return cell[0] >= begin[0] && cell[0] < end[0] && rows().holds(cell);
  }
  LBM_INLINE Cell cell(Index number) const {
    const int length = end[0] - begin[0];
    return rows().start(number / length) + Cell{begin[0] + static_cast<int>(number % length), 0, 0};
  }
  LBM_INLINE Index number(const Cell& cell) const {
    const Cell inside = cell - begin;
    return (Index{inside[2]} * size()[1] + inside[1]) * size()[0] + inside[0];
  }

  LBM_INLINE Box shifted(const Cell& by) const { return {begin + by, end + by}; }
  LBM_INLINE Box grown(const Cell& by) const { return {begin - by, end + by}; }
  /// Empty, and never of negative size, if there is none.
  LBM_INLINE Box overlap(const Box& other) const {
    Box both;
    for (int axis = 0; axis < 3; ++axis) {
      both.begin[axis] = -lesser(-begin[axis], -other.begin[axis]);
      both.end[axis] = -lesser(-both.begin[axis], -lesser(end[axis], other.end[axis]));
    }
    return both;
  }
  bool operator==(const Box&) const = default;
};

}  // namespace lbm
