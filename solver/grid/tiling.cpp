#include "solver/grid/tiling.hpp"

#include <algorithm>
#include <limits>
#include <queue>
#include <tuple>

namespace lbm {
namespace {

enum class Work : std::uint8_t { none, ordinary, special };

/// What a march costs beyond its own planes.
constexpr int planes_lost = 3;

std::vector<Box> cut_into_marches(const std::vector<Box>& columns, int march, const TileShape& shape) {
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

/// Each tile starts as soon as the device has room for it.
Index planes_until_done(const std::vector<Box>& tiles, Index resident) {
  std::priority_queue<Index, std::vector<Index>, std::greater<>> ends({}, std::vector<Index>(resident, 0));
  Index last = 0;
  for (const Box& tile : tiles) {
    const Index end = ends.top() + tile.size()[2] + planes_lost;
    ends.pop();
    ends.push(end);
    last = std::max(last, end);
  }
  return last;
}

void drop_empty_rows(Box& tile, const CellRuns& swept) {
  const auto is_empty = [&](int y) {
    return swept.count_in({{tile.begin[0], y, tile.begin[2]}, {tile.end[0], y + 1, tile.end[2]}}) == 0;
  };
  while (is_empty(tile.begin[1])) ++tile.begin[1];
  while (is_empty(tile.end[1] - 1)) --tile.end[1];
}

/// Long marches repeat fewer planes at their ends, and short ones keep the device full to the end.
std::vector<Box> best_marches(const std::vector<Box>& columns, const TileShape& shape) {
  if (shape.depth == 1) return cut_into_marches(columns, 1, shape);
  std::vector<Box> best;
  Index least = std::numeric_limits<Index>::max();
  for (int march = shape.depth; march > 0; --march) {
    std::vector<Box> tiles = cut_into_marches(columns, march, shape);
    Index planes = 0;
    for (const Box& tile : tiles) planes += tile.size()[2] + planes_lost;
    if (planes / shape.resident >= least) break;
    if (const Index cost = planes_until_done(tiles, shape.resident); cost <= least) {
      least = cost;
      best = std::move(tiles);
    }
  }
  return best;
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
  Tiling tiles{best_marches(columns.ordinary, shape), best_marches(columns.special, shape)};
  // Tiles of one plane are joined up later, which takes equal rows.
  if (shape.depth > 1) {
    for (Box& tile : tiles.ordinary) drop_empty_rows(tile, swept);
  }
  return tiles;
}

}  // namespace lbm
