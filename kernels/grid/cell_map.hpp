// Where each cell of a block lies in memory. No other code knows that.
#pragma once

#include "kernels/grid/grid.hpp"

namespace lbm {

/// Memory comes in groups: aligned stretches of a row.
inline constexpr int group_size = Grid::row_alignment;

LBM_INLINE Index group_of(Index offset) {
  return static_cast<Index>(static_cast<std::uint64_t>(offset) / group_size);
}
LBM_INLINE int place_in_group(Index offset) {
  return static_cast<int>(static_cast<std::uint64_t>(offset) % group_size);
}

/// 4 x 4 groups, which are stored or left out together.
struct alignas(16) Brick {
  static constexpr unsigned side = 4;

  /// In groups, 2^32 of which are 3.8 TB.
  std::uint32_t first, row_stride, plane_stride;

  LBM_INLINE std::uint32_t group(unsigned y, unsigned z) const {
    return first + y % side * row_stride + z % side * plane_stride;
  }
};

/// The cells of a row from `start` up to `end`, which follow each other in memory.
struct Stretch {
  Cell start;
  int end;
  /// A cell's offset, less its x.
  Index row;
};

/// Groups are numbered with x fastest. A dense map has them all. A sparse one leaves out the bricks without
/// air, which all point at one last group: the void, solid and at rest.
struct CellMap {
  Grid grid;
  /// For each brick of the grid. Null if the map is dense.
  const Brick* bricks = nullptr;
  /// The first cell of each group before the void, and the number of those.
  const Cell* group_starts = nullptr;
  Index listed_groups = 0;

  struct Row {
    const Brick* bricks;
    Index first;
    int y, z;

    LBM_INLINE Index offset(int x) const {
      return bricks == nullptr ? first + x
                               : Index{bricks[group_of(x)].group(y, z)} * group_size + place_in_group(x);
    }
  };

  LBM_INLINE bool is_dense() const { return bricks == nullptr; }
  LBM_INLINE Index group_count() const {
    return is_dense() ? group_of(grid.padded_count()) : listed_groups + 1;
  }
  /// The length of an array with a number for each cell.
  LBM_INLINE Index size() const { return group_count() * group_size; }

  /// The bricks as a box, in whose order the table has them.
  LBM_INLINE Box brick_box() const {
    constexpr int side = Brick::side;
    return {{}, {grid.pitch() / group_size, ceil_div(grid.cells[1], side), ceil_div(grid.cells[2], side)}};
  }
  LBM_INLINE static Cell brick_of(const Cell& cell) {
    return {static_cast<int>(group_of(cell[0])), static_cast<int>(cell[1] / Brick::side),
            static_cast<int>(cell[2] / Brick::side)};
  }

  /// For callers that know `is_dense()` when they are compiled.
  template <bool Dense>
  LBM_INLINE Row row_if(int y, int z) const {
    if constexpr (Dense) return {nullptr, grid.offset({0, y, z}), y, z};
    return {bricks + brick_box().number(brick_of({0, y, z})), 0, y, z};
  }
  LBM_INLINE Row row(int y, int z) const { return is_dense() ? row_if<true>(y, z) : row_if<false>(y, z); }
  LBM_INLINE Index offset(const Cell& cell) const {
    return is_dense() ? grid.offset(cell) : row_if<false>(cell[1], cell[2]).offset(cell[0]);
  }
  LBM_INLINE bool is_void(Index offset) const { return !is_dense() && group_of(offset) == listed_groups; }
  /// Not of the void.
  LBM_INLINE Cell cell_at(Index offset) const {
    return is_dense() ? grid.cell_at(offset)
                      : group_starts[group_of(offset)] + Cell{place_in_group(offset), 0, 0};
  }

  /// All stored cells, as whole rows or else as groups. The cells beside a stretch are a stretch too.
  LBM_INLINE Index stretch_count() const { return is_dense() ? grid.rows().count() : listed_groups; }
  LBM_INLINE Stretch stretch(Index number) const {
    if (is_dense()) return {grid.rows().start(number), grid.cells[0], number * grid.pitch()};
    const Cell start = group_starts[number];
    return {start, lesser(start[0] + group_size, grid.cells[0]), number * group_size - start[0]};
  }
};

}  // namespace lbm
