#pragma once

#include "kernels/field.hpp"
#include "solver/geometry/cuts.hpp"
#include "solver/setup.hpp"

namespace lbm {

/// The geometry as the grid sees it.
struct Voxels {
  Grid grid;
  std::vector<std::uint32_t> solid_words;
  Index air_cells;
  /// The links of air cells that parts cut. Every link from the air to a solid cell is among them.
  Cuts cuts;

  SolidMask solid() const { return {solid_words.data()}; }
  bool is_air(const Cell& cell) const { return !solid().is_solid(grid.offset(cell)); }
  /// Whether air could pass along a link, as far as the parts are concerned.
  bool is_open(const Cell& cell, int direction) const {
    return is_air(cell) && !contains(cuts.directions_at(grid.offset(cell)), direction);
  }
};

Index solid_word_count(const Grid& grid);

/// Throws a SetupError if no air is left, or if a file's part misses the domain.
Voxels voxelize(const Setup& setup, Remarks& remarks);

}  // namespace lbm
