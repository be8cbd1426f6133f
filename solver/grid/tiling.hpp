#pragma once

#include "solver/grid/cell_runs.hpp"

namespace lbm {

/// Tiles of a shape over some rows. Those without work are left out.
struct Tiling {
  /// `special` has the tiles that touch the special cells, and `ordinary` the rest.
  std::vector<Box> ordinary, special;
};

/// `swept` are the cells that tiles must cover. `special` may be null.
Tiling cover_with_tiles(const Rows& rows, const TileShape& shape, const CellRuns& swept,
                        const CellRuns* special);

}  // namespace lbm
