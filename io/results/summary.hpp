#pragma once

#include "io/results/table.hpp"
#include "solver/simulation.hpp"

namespace lbm {

inline constexpr int results_format_version = 1;

/// What the simulation cannot tell of its own run.
struct RunRecord {
  std::string status;
  double mlups = 0;
  double setup_seconds = 0;
  double loop_seconds = 0;
  std::vector<std::string> warnings;
  /// The last row of the history that was sound.
  Row final;
};

/// The text of summary.json.
std::string summary_json(const Simulation& simulation, const RunRecord& record);

}  // namespace lbm
