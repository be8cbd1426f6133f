#pragma once

#include "solver/boundaries/drives.hpp"
#include "solver/boundaries/wall_cells.hpp"
#include "solver/units.hpp"

namespace lbm {

/// Links whose drives change in time, in lattice units. They are a steady term plus up to three others, whose
/// factors are known for each step; or else they are interpolated between knots.
struct VaryingDrive {
  struct Term {
    std::vector<float> links;
    /// The mass that enters in a step, or an outlet's density less one.
    double total = 0;
  };

  std::vector<Index> links;
  /// Negative unless it is an outlet.
  int outlet = -1;
  /// The steady one first. Empty if it needs knots.
  std::vector<Term> terms;
  std::function<std::vector<Vec3>(Index first_step, Index count)> factors;
  /// Collective.
  std::function<Term(Index step)> knot;
};

/// The host's copy of a Boundary, in lattice units.
struct BoundaryList {
  std::vector<BoundaryCell> cells;
  std::vector<CutLink> links;
  std::vector<Outlet> outlets;
  /// They tell the outlets apart, whatever their order.
  std::vector<std::string> outlet_names;
  /// The mass that the steady inlets bring in a step at full speed.
  double inflow = 0;
  std::vector<VaryingDrive> varying;
  WallList walls;
};

/// Collective. Gives the links their drives, for a run that ends at `horizon`.
BoundaryList list_boundary(const Setup& setup, const Voxels& voxels, LinkList links,
                           std::vector<Drive> drives, const Units& units, double horizon);

}  // namespace lbm
