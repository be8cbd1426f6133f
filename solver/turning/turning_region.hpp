// Parts that turn lie in a grid of their own, which turns with them. It is a case of its own, whose cells at
// the angle zero are those of a level of the resting grid.
#pragma once

#include "solver/scalars/conditions.hpp"
#include "solver/turning/obstacles.hpp"

namespace lbm {

/// As the resting grid sees it. Cells count in that one's whole level.
struct TurningRegion {
  std::vector<int> parts;
  Overlap overlap;
  /// The air from which the turning grid's fringe is interpolated.
  CellSet donors;
  RoundWalls walls;
  /// The turning grid's cells, with its overlap; and those of the coarsest level that hold them.
  CellSet cells;
  Overlap turning_overlap;
  Box window;

  /// Where the turning grid's first cell lies.
  Cell origin(const Domain& domain) const { return scaled(window, domain.ratio(overlap.level)).begin; }
};

/// Collective. Throws a SetupError for parts that cannot turn.
std::vector<TurningRegion> place_turning_regions(const Setup& setup, const VoxelLevels& levels);

/// The turning grid's case, as far as the geometry tells. `conditions` are the resting grid's.
Setup turning_setup(const Setup& setup, const Patches& patches, const TurningRegion& region,
                    const std::vector<ScalarCondition>& conditions);

}  // namespace lbm
