// What watches a run: each output is an action and a schedule.
#pragma once

#include "driver/run/balances.hpp"
#include "driver/run/cadence.hpp"
#include "driver/run/history_means.hpp"
#include "driver/run/log.hpp"
#include "driver/run/solid_forces.hpp"
#include "io/results/results_folder.hpp"
#include "io/results/table.hpp"
#include "solver/stepping/simulation.hpp"

namespace lbm {

/// Acts at the steps of its cadence, and at the end, on all ranks together.
struct Observer {
  Cadence cadence;
  std::function<void()> act;
  /// Both may be empty. The first returns when all that it has written is on the disk. The second throws if
  /// writing in the background has failed.
  std::function<void()> flush, check;
  /// May be empty. How long `flush` may have to wait.
  std::function<double()> seconds_to_flush;
  /// Whether it also acts on a flow that has blown up.
  bool shows_faults = false;
};

/// What the history has found so far, also when it writes no file.
struct Findings {
  HistoryMeans means;
  Balances balances;
  SolidForces solid_forces;
  Row final;
  Index final_step = -1;
};

inline constexpr const char* mean_file = "mean.hdf";

/// The names, or the starts of the names, of the files that the observers write.
std::vector<std::string> observer_files(const Case& definition);

/// The history comes first. All arguments must outlive the observers.
std::vector<Observer> make_observers(Simulation& simulation, const Outputs& outputs,
                                     const std::string& case_text, ResultsFolder& folder, Log& log,
                                     Findings& findings);

}  // namespace lbm
