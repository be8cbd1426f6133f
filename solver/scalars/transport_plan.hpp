#pragma once

#include "kernels/medium.hpp"
#include "kernels/scalars/scalar_field.hpp"
#include "kernels/wall_law.hpp"
#include "solver/given_table.hpp"
#include "solver/scalars/agents.hpp"
#include "solver/time_step.hpp"
#include "solver/units.hpp"

namespace lbm {

/// The host's copy of what the transport needs, in lattice units. A scalar counts from its ambient value.
struct TransportPlan {
  struct Carried {
    ThermalAir air;
    /// In each step of the flow.
    float growth;
    /// A power of two that brings its sums into the range of an ExactSum.
    double scale;
  };

  /// Of the flow, in one of the transport.
  int steps;
  std::vector<Carried> scalars;
  bool has_means;
  std::vector<FaceGroup> faces;
  Agents agents;
  /// By scalar, and then by agent.
  std::vector<Effect> effects;

  /// On the device, besides the arrays over the grid.
  Index sparse_bytes() const;
};

/// Collective. The setup must still hold its initial state.
TransportPlan plan_transport(const Setup& setup, const Voxels& voxels, Agents agents,
                             const std::vector<ZoneCells>& zones, const Schedule& schedule,
                             const Units& units, GivenTable& givens);

}  // namespace lbm
