#pragma once

#include "solver/geometry/voxels.hpp"

namespace lbm {

/// The level's stored cells, be they air or solid, that lie within a cell of some bounds. Across a periodic
/// face, a ghost lies where its owner does.
std::vector<Cell> cells_near(const Voxels& voxels, const Bounds& bounds);

/// A shape on one level.
struct ShapeCells {
  /// The block's own, and the number on all ranks.
  std::vector<Cell> cells;
  Index count = 0;
  /// How much of the shape each stands for, in cells of the coarsest level; or in their sides, for a sheet.
  double weight = 1;
  /// How far from the shape their centres may lie, in metres.
  double reach = 0;
};

/// Collective. For each level, the active cells whose centres lie in a shape, or within half a cell of one
/// that has no inside; or else those that it touches. Levels share a shape by its true volume or area in
/// each, however its sides fall in their cells.
std::vector<ShapeCells> place_shape(const Setup& setup, const VoxelLevels& levels, const Surface& surface);

/// The block's own active cells whose centres lie in a shape, or within `reach` cells of its surface.
std::vector<Cell> active_cells_in(const Voxels& voxels, const Surface& shape, double reach);

}  // namespace lbm
