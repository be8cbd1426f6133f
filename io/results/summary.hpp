#pragma once

#include <filesystem>

#include "io/results/balance.hpp"
#include "io/text/json.hpp"
#include "solver/stepping/simulation.hpp"

namespace lbm {

inline constexpr int results_format_version = 1;
inline constexpr const char* summary_file = "summary.json";
inline constexpr const char* case_file = "case.yaml";
inline constexpr const char* log_file = "log.txt";

/// The force on a part, split among its named solids. A last one with no name has what belongs to none.
struct ForcesBySolid {
  std::string part;
  std::vector<std::string> names;
  /// One for each name; or no means.
  std::vector<Vec3> final, mean;
};

/// What the simulation cannot tell of its own run.
struct RunRecord {
  std::string name, status;
  double mlups = 0;
  double setup_seconds = 0;
  double loop_seconds = 0;
  /// Of those, as means over the ranks.
  PhaseTimes step_seconds{};
  /// The steps of each level.
  std::vector<double> level_seconds;
  double solid_seconds = 0, output_seconds = 0;
  Index first_step = 0;
  std::vector<std::string> warnings;
  /// Of a run that diverged.
  std::string error;
  /// The last row of the history that was sound.
  Row final;
  Row mean, mean_error;
  std::vector<ForcesBySolid> solid_forces;
  std::vector<Balance> balances;
  /// By surface.
  Row y_plus;
  Row main_frequencies;
  /// Whether `stop_when` ended it: as steady, or at the threshold of a column.
  bool is_steady = false;
  std::string stopped_by;
};

/// The keys of a summary that need no grid.
Json summary_of_setup(const std::string& name, const Setup& setup, const Device& device, Storage storage,
                      const Partition& partition);

/// The text of summary.json.
std::string summary_json(const Simulation& simulation, const RunRecord& record);

struct EarlierSummary {
  std::string status;
  Index steps;
  double time_step;
  /// Whether `stop_when` ended it.
  bool has_met_rule;
};

/// Nothing if the results folder has none that can be read.
std::optional<EarlierSummary> read_summary(const std::filesystem::path& folder);

}  // namespace lbm
