#include "solver/grid/tiling.hpp"

#include <algorithm>
#include <map>
#include <tuple>

namespace lbm {
namespace {

enum class Work : std::uint8_t { none, ordinary, special };

/// Long marches repeat fewer planes at their ends, and short ones fill the last wave of tiles better.
int best_march(const std::vector<Box>& columns, const TileShape& shape) {
  constexpr int planes_lost = 3;
  std::map<int, Index> by_depth;
  for (const Box& column : columns) ++by_depth[column.size()[2]];
  const auto cost = [&](int march) {
    Index tiles = 0;
    for (const auto& [depth, count] : by_depth) tiles += count * ceil_div(depth, march);
    return ceil_div(tiles, shape.resident) * (march + planes_lost);
  };
  int best = 1;
  for (int march = 2; march <= shape.depth; ++march) best = cost(march) < cost(best) ? march : best;
  return best;
}

std::vector<Box> cut_into_marches(const std::vector<Box>& columns, const TileShape& shape) {
  const int march = best_march(columns, shape);
  std::vector<Box> tiles;
  for (const Box& column : columns) {
    for (Box tile = column; tile.begin[2] < column.end[2]; tile.begin[2] += march) {
      tile.end[2] = std::min(tile.begin[2] + march, column.end[2]);
      tiles.push_back(tile);
    }
  }
  if (!shape.is_listed_along_z) {
    std::ranges::sort(tiles, {}, [&](const Box& tile) {
      return std::tuple(tile.begin[2] / march, tile.begin[1], tile.begin[0], tile.begin[2]);
    });
  }
  return tiles;
}

/// What there is to do in each column of one plane of a band.
std::vector<Work> work_in(const Rows& plane, const TileLattice& lattice, const CellRuns& swept,
                          const CellRuns* special) {
  std::vector<Work> columns(lattice.columns, Work::none);
  const int width = lattice.width;
  const auto mark = [&](const CellRuns& cells, Work before, Work after) {
    for (Index row = 0; row < plane.count(); ++row) {
      for (const CellRun& run : cells.in_row(plane.start(row)))
        std::replace(columns.begin() + run.begin / width, columns.begin() + ceil_div(run.end, width), before,
                     after);
    }
  };
  mark(swept, Work::none, Work::ordinary);
  if (special != nullptr) mark(*special, Work::ordinary, Work::special);
  return columns;
}

}  // namespace

Tiling cover_with_tiles(const Rows& rows, const TileShape& shape, const CellRuns& swept,
                        const CellRuns* special) {
  const TileLattice lattice = TileLattice::of(swept.grid(), rows, shape);
  // Columns go on along z for as long as their kind of work does.
  Tiling columns;
  for (unsigned band = 0; band < lattice.bands; ++band) {
    std::vector<Work> below(lattice.columns, Work::none);
    std::vector<std::size_t> growing(below.size());
    for (int z = rows.z_begin; z < rows.z_end; ++z) {
      std::vector<Work> work = work_in(lattice.tile(0, band, z).rows(), lattice, swept, special);
      for (unsigned i = 0; i < lattice.columns; ++i) {
        if (work[i] == Work::none) continue;
        std::vector<Box>& list = work[i] == Work::special ? columns.special : columns.ordinary;
        if (work[i] != below[i]) {
          growing[i] = list.size();
          list.push_back(lattice.tile(i, band, z));
        }
        list[growing[i]].end[2] = z + 1;
      }
      below = std::move(work);
    }
  }
  return {cut_into_marches(columns.ordinary, shape), cut_into_marches(columns.special, shape)};
}

}  // namespace lbm
