#pragma once

#include "solver/geometry/voxels.hpp"
#include "solver/zones/crossings.hpp"

namespace lbm {

struct ZoneCell {
  Cell cell;
  Passage passage;
  /// A bit for each open face with the zone's middle behind it. These gates cut each way through the zone
  /// once.
  std::uint8_t gates;
};

/// A zone on the grid.
struct ZoneCells {
  /// The air that passes it, ghosts too. Empty unless it is a fan, is porous or removes something.
  std::vector<ZoneCell> passage;
  /// Across its axis in all blocks, in cells, and that over its true area between the walls.
  double area = 0;
  double area_ratio = 1;
  /// The greatest, in cells.
  double thickness = 0;
  /// Whether walls keep the air from going round it.
  bool is_ducted = false;
  /// The block's own air in which its sources act.
  std::vector<Cell> volume;
};

/// Collective. One for each zone. Throws a SetupError for a zone that has no air to act on.
std::vector<ZoneCells> place_zones(const Setup& setup, const Voxels& voxels);

}  // namespace lbm
