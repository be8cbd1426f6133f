#pragma once

#include <functional>
#include <vector>

#include "kernels/grid/grid.hpp"
#include "kernels/grid/tiles.hpp"

namespace lbm {

/// Some cells of a grid, at a cost that follows their surface.
class CellRuns {
 public:
  /// `find(start, runs)` adds those of the row that starts at a cell. They may overlap, and come in any
  /// order.
  CellRuns(const Grid& grid, const std::function<void(const Cell&, std::vector<CellRun>&)>& find);
  /// From the cells' numbers by Grid::offset, in rising order.
  CellRuns(const Grid& grid, const std::vector<Index>& numbers);

  RunTable::Row in_row(const Cell& cell) const {
    return RunTable{runs_.data(), starts_.data(), grid_.cells[1]}.in_row(cell[1], cell[2]);
  }

  bool holds(const Cell& cell) const;
  /// Calls `visit(first, count)` for the runs, as far as they lie in a box.
  void for_runs_in(const Box& box, const std::function<void(const Cell&, int)>& visit) const;
  Index count_in(const Box& box) const;

  CellRuns overlap(const CellRuns& other) const;
  CellRuns without(const CellRuns& other) const;
  /// These cells and all their neighbours, widened to multiples of `alignment`.
  CellRuns with_neighbours(int alignment) const;

  const Grid& grid() const { return grid_; }
  /// The parts of a RunTable.
  const std::vector<CellRun>& runs() const { return runs_; }
  const std::vector<Index>& starts() const { return starts_; }

 private:
  Grid grid_;
  std::vector<CellRun> runs_;
  std::vector<Index> starts_{0};
};

}  // namespace lbm
