#pragma once

#include "solver/boundaries/boundary_setup.hpp"
#include "solver/boundaries/varying_boundaries.hpp"
#include "solver/boundaries/wall_cells.hpp"

namespace lbm {

/// The host's copy of a level's Boundary, in lattice units.
struct BoundaryList {
  std::vector<BoundaryCell> cells;
  std::vector<CutLink> links;
  std::vector<OpenShare> open_shares;
  WallList walls;
};

/// What the boundaries of all levels have in common, in the lattice units of the coarsest.
struct BoundaryControls {
  std::vector<Outlet> outlets;
  /// They tell the outlets apart, whatever their order.
  std::vector<std::string> outlet_names;
  /// For each level, whether it has a link to an outlet on any rank.
  std::vector<bool> has_outlets;
  /// The mass that the steady inlets bring in a step at full speed.
  double inflow = 0;
  std::vector<VaryingBoundary> varying;
  std::vector<TimeTableEntry> varying_inflows;

  /// The finest that has an outlet.
  int control_level() const {
    return std::max(0, static_cast<int>(std::find(has_outlets.rbegin(), has_outlets.rend(), true).base() -
                                        has_outlets.begin()) -
                           1);
  }
};

/// Collective. Gives the links of all levels their wall terms.
BoundaryControls impose_boundary_values(const Setup& setup, const VoxelLevels& levels,
                                        std::vector<LinkList>& lists,
                                        std::vector<BoundaryValues> boundary_values, const Units& units,
                                        TimeTable& time_table);

}  // namespace lbm
