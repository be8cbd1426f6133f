#pragma once

#include "solver/geometry/cuts.hpp"
#include "solver/grid/block.hpp"

namespace lbm {

/// A block's cells, ghosts too, split into regions: sets of cells that uncut links along the axes connect
/// without crossing a side of the domain. Rows are kept as runs, so the cost follows the surface and not the
/// volume.
class Regions {
 public:
  /// Cells of one row, from `begin` up to `end`, with no cut between them.
  struct Run {
    int begin, end;
    Index region;
  };

  /// The cells that are not `known` form regions of their own.
  Regions(const Block& block, const Cuts& cuts, const CellRuns& known);

  Index count() const { return std::ssize(first_cells_); }
  Index region_at(const Cell& cell) const;
  const Cell& first_cell(Index region) const { return first_cells_[region]; }
  bool is_known(Index region) const { return are_known_[region]; }
  Index cell_count(Index region) const { return cell_counts_[region]; }
  std::span<const Run> in_row(Index row) const;

 private:
  Grid grid_;
  std::vector<Run> runs_;
  std::vector<Index> row_starts_;
  std::vector<Cell> first_cells_;
  std::vector<Index> cell_counts_;
  std::vector<bool> are_known_;
};

}  // namespace lbm
