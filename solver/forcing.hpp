#pragma once

#include "solver/scalars/agents.hpp"

namespace lbm {

/// All that drives the air of a setup, on the grid but before there is a time step.
struct Forcing {
  const Voxels& voxels;
  std::vector<Drive> drives;
  /// One for each of the setup's.
  std::vector<ZoneCells> zones;
  Agents agents;
};

}  // namespace lbm
