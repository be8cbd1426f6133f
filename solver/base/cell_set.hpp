#pragma once

#include <compare>
#include <span>
#include <vector>

#include "kernels/grid/grid.hpp"

namespace lbm {

/// The cells of a row from `begin` up to `end`.
struct RowRun {
  int z, y, begin, end;

  static RowRun of(const Cell& cell) { return {cell[2], cell[1], cell[0], cell[0] + 1}; }
  Cell first() const { return {begin, y, z}; }
  int count() const { return end - begin; }
  auto operator<=>(const RowRun&) const = default;  // NOLINT(modernize-use-nullptr)
};

/// Some cells of a grid of any size, at a cost that follows their surface.
class CellSet {
 public:
  CellSet() = default;
  /// The runs may overlap, and come in any order.
  explicit CellSet(std::vector<RowRun> runs);
  explicit CellSet(const Box& box);

  /// In order, and apart from each other.
  const std::vector<RowRun>& runs() const { return runs_; }
  std::span<const RowRun> in_row(int y, int z) const;
  /// With x fastest.
  std::vector<Cell> cells() const;
  bool empty() const { return runs_.empty(); }
  bool holds(const Cell& cell) const;
  Index count() const;
  Box bounds() const;

  CellSet with(const CellSet& other) const;
  CellSet without(const CellSet& other) const;
  CellSet overlap(const CellSet& other) const { return without(without(other)); }
  CellSet within(const Box& box) const;
  CellSet shifted(const Cell& by) const;
  CellSet outside(const Box& box) const { return without(within(box)); }

  /// With all cells of the grid up to so many away, diagonally and across periodic sides too.
  CellSet grown(const Grid& grid, int layers) const;
  /// With its gaps and pits of up to two cells filled.
  CellSet smoothed(const Grid& grid) const;
  /// The cells of the next coarser grid that hold these, and those of the next finer one that these hold.
  CellSet parents() const;
  CellSet children(const Cell& ratio) const;

  bool operator==(const CellSet&) const = default;

 private:
  CellSet grown_along(const Grid& grid, int axis, int layers) const;

  std::vector<RowRun> runs_;
};

/// The cell that holds one which is so many levels finer.
inline Cell ancestor_of(const Cell& cell, int levels = 1) {
  return {cell[0] >> levels, cell[1] >> levels, cell[2] >> levels};
}

/// The least box of cells that holds one which is so many levels finer.
inline Box ancestors_of(const Box& box, int levels) {
  return {ancestor_of(box.begin, levels), ancestor_of(box.end - Cell{1, 1, 1}, levels) + Cell{1, 1, 1}};
}

/// The cells of a finer grid in a box, if each cell holds `ratio` of them along the axes.
inline Box scaled(const Box& box, const Cell& ratio) {
  Box finer;
  for (int axis = 0; axis < 3; ++axis) {
    finer.begin[axis] = box.begin[axis] * ratio[axis];
    finer.end[axis] = box.end[axis] * ratio[axis];
  }
  return finer;
}

/// The position from 0 up to `period` that stands for this one.
inline int wrapped(int position, int period) { return (position % period + period) % period; }

}  // namespace lbm
