#pragma once

#include "solver/grid/cell_runs.hpp"
#include "solver/grid/partition.hpp"
#include "solver/ranks/ranks.hpp"
#include "solver/setup/setup.hpp"

namespace lbm {

/// One rank's share of the whole grid: the cells that it owns, and round them layers of ghosts, which are
/// copies of what other ranks own. Unless a name says "whole", cells are counted from the first one that is
/// stored.
struct Block {
  /// `number` is that of its box in the partition.
  Block(Ranks team, const Grid& whole_grid, Partition cut, int ghost_depth, int number,
        const Lattice& placed = {});

  Ranks ranks;
  Grid whole;
  /// Of the whole grid.
  Lattice lattice;
  Partition partition;
  int depth;
  /// Where the first stored cell lies in the whole grid. Beyond a periodic face, ghosts lie outside it.
  Cell origin;
  /// The cells that are stored, and those of them that are owned.
  Grid grid;
  Box own;

  /// The same rank's block in another partition.
  Block cut_by(Partition other) const {
    return {ranks, whole, std::move(other), depth, ranks.rank(), lattice};
  }

  Box own_in_whole() const { return own.shifted(origin); }
  /// The cell of the whole grid that a stored one is, or is a copy of.
  Cell to_whole(const Cell& cell) const;
  /// In metres, of that cell.
  Vec3 centre(const Cell& cell) const { return lattice.centre(to_whole(cell)); }

  /// The rank that owns a cell of the whole grid; negative if none does.
  int owner_of(const Cell& in_whole) const;
  /// The stored cells that are some of the whole grid's, or copies of them.
  CellRuns stored_among(const CellSet& in_whole) const;
  /// The cells that a rank stores, in the whole grid's coordinates.
  Box stored_by(int rank) const;
  /// The moves of the whole grid that cover all ghosts: zero, and whole periods along axes that are cut.
  std::vector<Cell> periods() const;
};

/// This rank's, of the boxes that the setup names or else of equal ones. The grid must be large enough to be
/// cut into one for each rank.
Block block_of(const Setup& setup, const Ranks& ranks);

/// The same rank's on a finer level: what lies in its share of the coarsest grid, of the box round `cells`.
/// Where nothing does, it gets a few cells that are not among them.
Block finer_block(const Setup& setup, const Block& coarsest, int level, const CellSet& cells);

/// The largest of the equal blocks that so many ranks would have. It serves to count memory, and not to run.
Block largest_block(const Setup& setup, int rank_count);

}  // namespace lbm
