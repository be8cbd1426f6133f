// The surfaces as the cells have them.
#pragma once

#include "solver/planning/plan.hpp"

namespace lbm {

struct CellSide {
  /// In its level's whole grid.
  Cell cell;
  /// Numbered as the domain's faces are.
  int face;
  int level = 0;
};

/// The sides of air cells at which one boundary, part or face lies; or the outer sides of a zone's cells, or
/// of a level's.
struct Staircase {
  enum class Kind : std::uint8_t { face, part, wall, inlet, outlet, opening, zone, level };

  std::string name;
  Kind kind;
  std::vector<CellSide> sides;
  /// Of a zone, for each level.
  std::vector<CellSet> cells;
};

/// Of a plan on one rank. None is empty.
std::vector<Staircase> find_staircases(const Plan& plan);

/// In the lattice coordinates of the coarsest level, and anticlockwise as seen from the cell.
std::array<Vec3, 4> corners_of(const Domain& domain, const CellSide& side);

}  // namespace lbm
