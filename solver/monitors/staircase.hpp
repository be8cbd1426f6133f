// The surfaces as the cells have them.
#pragma once

#include "solver/plan.hpp"

namespace lbm {

struct CellSide {
  Cell cell;
  /// Numbered as the domain's faces are.
  int face;
};

/// The sides of air cells at which one boundary, part or face lies; or the outer sides of a zone's cells.
struct Staircase {
  enum class Kind : std::uint8_t { face, part, wall, inlet, outlet, opening, zone };

  std::string name;
  Kind kind;
  std::vector<CellSide> sides;
  /// Of a zone, in order of their place in memory.
  std::vector<Cell> cells;
};

/// Of a plan on one rank. None is empty.
std::vector<Staircase> find_staircases(const Plan& plan);

/// In lattice coordinates, and anticlockwise as seen from the cell.
std::array<Vec3, 4> corners_of(const CellSide& side);

}  // namespace lbm
