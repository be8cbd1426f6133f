#pragma once

#include "solver/ranks/partition.hpp"
#include "solver/ranks/ranks.hpp"

namespace lbm {

/// One rank's share of the whole grid: the cells that it owns, and round them layers of ghosts, which are
/// copies of what other ranks own. Unless a name says "whole", cells are counted from the first one that is
/// stored.
struct Block {
  /// `number` is that of its box in the partition.
  Block(Ranks team, const Grid& whole_grid, Partition cut, int ghost_depth, int number);

  Ranks ranks;
  Grid whole;
  Partition partition;
  int depth;
  /// Where the first stored cell lies in the whole grid. Beyond a periodic face, ghosts lie outside it.
  Cell origin;
  /// The cells that are stored, and those of them that are owned.
  Grid grid;
  Box own;

  Box own_in_whole() const { return own.shifted(origin); }
  /// The cell of the whole grid that a stored one is, or is a copy of.
  Cell to_whole(const Cell& cell) const;

  /// The cells that a rank stores, in the whole grid's coordinates.
  Box stored_by(int rank) const;
  /// The moves of the whole grid that cover all ghosts: zero, and whole periods along axes that are cut.
  std::vector<Cell> periods() const;
};

}  // namespace lbm
