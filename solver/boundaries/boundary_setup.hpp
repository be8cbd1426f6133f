#pragma once

#include "solver/boundaries/boundary_values.hpp"
#include "solver/ranks/exact_total.hpp"

namespace lbm {

/// Collective. One for each inlet, and for each patch of an outlet or a moving wall that touches the air.
/// Throws a SetupError for a boundary that cannot work.
std::vector<BoundaryValues> make_boundary_values(const Setup& setup, const VoxelLevels& levels,
                                                 const std::vector<LinkList>& lists,
                                                 Diagnostics& diagnostics);

/// Collective. Each connected body of air must have an outlet, or else inlets that cancel up to `horizon`.
/// Returns the bodies of the second kind.
std::vector<Index> check_ways_out(const Setup& setup, const VoxelLevels& levels,
                                  const std::vector<BoundaryValues>& boundary_values, double horizon);

/// Collective. Whether a boundary is an inlet of a body of air.
bool blows_into(const BoundaryValues& imposed, const VoxelLevels& levels, Index region);

/// The inlets' links in a body of air that has no outlet. Its functions are collective, and take a term for
/// each of the boundaries.
class SealedFlows {
 public:
  SealedFlows(const std::vector<BoundaryValues>& boundary_values, const VoxelLevels& levels, Index region);

  /// In m3/s.
  Totals totals(const std::vector<BoundaryValues::Term>& terms) const;
  /// Takes the last rounding out of flows that are meant to cancel.
  void cancel(std::vector<BoundaryValues::Term>& terms) const;

 private:
  std::vector<double> wall_terms(const std::vector<BoundaryValues::Term>& terms) const;

  Ranks ranks_;
  double cell_area_;
  /// For each link, its boundary and its place there.
  std::vector<std::pair<std::size_t, Index>> links_;
  std::vector<double> weights_;
};

}  // namespace lbm
