#include "solver/grid/sweeps.hpp"

namespace lbm {

Sweeps::Sweeps(Device& device, const Launchpad& launchpad, const CellMap& cells, CellRuns air,
               const Medium& medium, const std::optional<Exceptions>& exceptions)
    : device_(device),
      launchpad_(launchpad),
      cells_(cells),
      air_(std::move(air)),
      near_air_(air_.with_neighbours(group_size)),
      ordinary_medium_(exceptions ? exceptions->elsewhere : medium),
      special_medium_(medium),
      runs_(device, near_air_.runs()),
      run_starts_(device, near_air_.starts()) {
  // A tile also collides the cells round it.
  if (exceptions) near_exceptions_ = exceptions->cells.with_neighbours(1);
}

Sweeps::List Sweeps::list(const Rows& rows) const {
  const TileShape shape = launchpad_.kernels.tile_shape(cells_, rows.height(), launchpad_.queue);
  const Tiling tiling = cover_with_tiles(rows, shape, shape.sweeps_solid_rim ? near_air_ : air_,
                                         near_exceptions_ ? &*near_exceptions_ : nullptr);
  return {shape,
          TileLattice::of(cells_.grid, rows, shape),
          {device_, tiling.ordinary},
          {device_, tiling.special}};
}

void Sweeps::launch(const List& list, const Field& from, const Field& to, Clock* clock) const {
  const auto sweep = [&](const Buffer<Box>& tiles, const Medium& medium) {
    if (tiles.count() == 0) return;
    launchpad_.launch(Sweep{from,
                            to,
                            medium,
                            {tiles.data(), tiles.count(), list.shape, list.lattice},
                            {runs_.data(), run_starts_.data(), cells_.grid.cells[1]},
                            clock});
  };
  sweep(list.special, special_medium_);
  sweep(list.ordinary, ordinary_medium_);
}

}  // namespace lbm
