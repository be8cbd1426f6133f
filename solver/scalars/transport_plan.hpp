#pragma once

#include <optional>

#include "kernels/scalars/scalar_field.hpp"
#include "solver/base/units.hpp"
#include "solver/grid/time_table.hpp"
#include "solver/scalars/conditions.hpp"
#include "solver/scalars/interface_faces.hpp"
#include "solver/setup/schedule.hpp"

namespace lbm {

/// The host's copy of what the transport needs, in lattice units. A scalar counts from its ambient value.
struct TransportPlan {
  struct Carried {
    std::string name;
    double ambient;
    ThermalAir air;
    /// In each step of the flow.
    float growth;
    /// A power of two that brings its sums into the range of an ExactSum.
    double scale;
    /// For each step of the flow, and in those steps.
    Vec3 settling;
    double decay_rate, relaxation_time;
  };

  /// Of the flow, in one of the transport.
  int steps;
  std::vector<Carried> scalars;

  std::vector<FaceGroup> faces;
  ScalarConditions conditions;
  /// They tell the conditions apart, whatever their order.
  std::vector<std::string> condition_names;
  /// The condition that books decay, if any scalar decays.
  int decay_condition = -1;
  /// By scalar, and then by condition.
  std::vector<LatticeScalarRule> rules;

  /// With the next coarser level, if there is one; and the cells at which a finer one fills the flux
  /// register.
  std::optional<InterfaceFaceList> interface;
  std::vector<Index> registered_cells;
  int level_count = 1;
  /// Those of the solids, and the patches of all walls.
  Index element_count = 0, patch_count = 0;

  /// On the device, besides the arrays over the grid.
  Index sparse_bytes() const;
};

/// Collective. The setup must still hold its initial state.
TransportPlan plan_transport(const Setup& setup, const VoxelLevels& levels, int level, CellMask stepped,
                             ScalarConditions conditions, const std::vector<ZoneCells>& zones,
                             const Schedule& schedule, const Units& units, TimeTable& time_table);

}  // namespace lbm
