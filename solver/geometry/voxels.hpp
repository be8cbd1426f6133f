#pragma once

#include "kernels/field.hpp"
#include "solver/geometry/air.hpp"
#include "solver/setup.hpp"

namespace lbm {

/// The geometry as one block sees it, ghosts included.
struct Voxels {
  Block block;
  /// With no boundary cells marked.
  std::vector<CellGroup> groups;
  /// In the whole grid.
  Index air_cells;
  /// The links of air cells that parts cut. Every link from the block's own air to a solid cell is among
  /// them.
  Cuts cuts;
  Regions regions;
  std::vector<Filling> fillings;

  CellMask mask() const { return {groups.data()}; }
  bool is_air(const Cell& cell) const { return !mask().is_solid(block.grid.offset(cell)); }
  const Filling& filling_at(const Cell& cell) const { return fillings[regions.region_at(cell)]; }
  /// Whether air could pass along a link, as far as the parts are concerned.
  bool is_open(const Cell& cell, int direction) const {
    return is_air(cell) && !contains(cuts.directions_at(block.grid.offset(cell)), direction);
  }
};

/// Collective. Throws a SetupError if no air is left, or if a file's part misses the domain.
Voxels voxelize(const Setup& setup, const Block& block, Remarks& remarks);

}  // namespace lbm
