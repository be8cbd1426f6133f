#pragma once

#include "solver/geometry/apertures.hpp"
#include "solver/geometry/shape_cells.hpp"
#include "solver/zones/crossings.hpp"

namespace lbm {

struct ZoneCell {
  Cell cell;
  Passage passage;
  /// A bit for each open face with the zone's middle behind it. These gates cut each way through the zone
  /// once.
  std::uint8_t gates;
  Aperture aperture;
};

/// A zone on one level. Its measures are those of the whole zone, in cells of that level.
struct ZoneCells {
  /// The air that passes it, ghosts too. Empty unless it is a fan, is porous or removes something.
  std::vector<ZoneCell> passage;
  /// Across its axis in all blocks, in cells: that of its cells, the true one between the walls, and the flow
  /// at unit speed.
  double area = 0, true_area = 0, carrying_area = 0;
  bool has_thickness = false;
  /// Whether walls keep the air from going round it, on three quarters of its rim or more.
  bool is_ducted = false;
  /// The air that its rotor acts on, ghosts too.
  std::vector<Cell> swept;
  /// The air in which its sources act.
  ShapeCells volume;
};

/// Collective. By level, one for each zone. Throws a SetupError for a zone that has no air to act on.
std::vector<std::vector<ZoneCells>> place_zones(const Setup& setup, const VoxelLevels& levels);

}  // namespace lbm
