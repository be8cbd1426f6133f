// Boundaries whose wall terms change in time.
#pragma once

#include "kernels/boundaries/update_boundary_values.hpp"
#include "solver/base/units.hpp"
#include "solver/boundaries/boundary_values.hpp"
#include "solver/grid/time_table.hpp"

namespace lbm {

/// In lattice units: see UpdateBoundaryValues.
struct VaryingBoundary {
  /// See BoundaryValues.
  std::vector<Index> links, level_starts;
  /// Term by term, the steady one first. Empty if it has knots.
  std::vector<float> terms;
  /// By level.
  std::vector<Triple<TimeTableEntry>> entries;
  /// The mass that enters in a step, or an outlet's density less one.
  TimeTableEntry total;

  Index bytes() const {
    return std::ssize(links) * Index{sizeof(Index)} + std::ssize(terms) * Index{sizeof(float)};
  }
};

/// The wall terms, and after them the total.
std::vector<float> in_lattice_units(const BoundaryValues::Term& term, Role role, const Units& units);

/// Collective. Enters boundaries in the table. Several are those of sealed bodies of air, whose flows are
/// made to cancel at all times. `control_level` is that which reads the totals.
std::vector<VaryingBoundary> tabulate(std::vector<BoundaryValues> boundary_values,
                                      const std::vector<Index>& sealed, const VoxelLevels& levels,
                                      const Units& units, int control_level, TimeTable& time_table);

/// One on its device.
class VaryingLinks {
 public:
  VaryingLinks(Device& device, const VaryingBoundary& boundary)
      : level_starts_(boundary.level_starts),
        entries_(boundary.entries),
        links_(device, boundary.links),
        terms_(device, boundary.terms) {}

  /// To be launched after each step of the table's level, and when the table has changed.
  UpdateBoundaryValues task(const TimeTableView& time_table, CutLink* links, const Clock* clock) const;

 private:
  std::vector<Index> level_starts_;
  std::vector<Triple<TimeTableEntry>> entries_;
  Buffer<Index> links_;
  Buffer<float> terms_;
};

}  // namespace lbm
