// The units of a sweep's work. They need not line up with the bricks, which are the units of memory.
#pragma once

#include "kernels/grid/grid.hpp"

namespace lbm {

/// The cells of a row from `begin` up to `end`.
struct CellRun {
  int begin, end;
};

/// Some cells of a grid, as sorted runs for each row.
struct RunTable {
  struct Row {
    const CellRun *first, *last;

    LBM_INLINE const CellRun* begin() const { return first; }
    LBM_INLINE const CellRun* end() const { return last; }
    LBM_INLINE bool empty() const { return first == last; }
  };

  const CellRun* runs = nullptr;
  /// Where each row's runs begin, and those of the last one end.
  const Index* starts = nullptr;
  int rows_per_plane = 0;

  LBM_INLINE Row in_row(int y, int z) const {
    const Index row = Index{z} * rows_per_plane + y;
    return {runs + starts[row], runs + starts[row + 1]};
  }
};

/// The tiles that suit a sweep.
struct TileShape {
  /// At most. A width of zero stands for whole rows, of which the sweep takes the groups at or beside air.
  int width, height, depth = 1;
  /// Whether the solid cells beside the air must be swept too, as they deliver the rest state.
  bool sweeps_solid_rim = false;
  /// Whether tiles that follow each other along z should do so in the list; otherwise it goes plane by plane.
  bool is_listed_along_z = false;
  /// How many the device works on at once.
  Index resident = 1;
};

/// The places that tiles of a shape can take in some rows: columns along x, and bands of even height along y.
struct TileLattice {
  Rows rows{};
  /// Of a row, and of a column.
  int length = 0, width = 0;
  unsigned columns = 0, bands = 0;
  /// So many bands at the start have one row more than the rest.
  unsigned taller_bands = 0, least_height = 0;

  static TileLattice of(const Grid& grid, const Rows& rows, const TileShape& shape) {
    const int width = shape.width > 0 ? shape.width : grid.pitch();
    const unsigned bands = ceil_div(rows.height(), shape.height);
    return {rows,
            grid.cells[0],
            width,
            static_cast<unsigned>(ceil_div(grid.pitch(), width)),
            bands,
            rows.height() % bands,
            rows.height() / bands};
  }

  /// One plane deep.
  LBM_INLINE Box tile(unsigned column, unsigned band, int z) const {
    const auto y_of = [&](unsigned b) {
      return rows.y_begin + static_cast<int>(b * least_height + lesser(b, taller_bands));
    };
    const int x = static_cast<int>(column) * width;
    return {{x, y_of(band), z}, {lesser(x + width, length), y_of(band + 1), z + 1}};
  }
};

struct Tiles {
  const Box* boxes;
  Index count;
  TileShape shape;
  TileLattice lattice;
};

}  // namespace lbm
