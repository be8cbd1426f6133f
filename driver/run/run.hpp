#pragma once

#include "driver/run/checkpointer.hpp"
#include "driver/run/observers.hpp"
#include "io/results/summary.hpp"

namespace lbm {

/// The time loop of a simulation that has its results folder, and what is written at its end.
class Run {
 public:
  /// All arguments must outlive this.
  Run(Simulation& simulation, const Outputs& outputs, RunFolder& run_folder, Log& log,
      std::optional<double> wall_time, const Stopwatch& since_start);

  /// Returns false if it stopped early, at a checkpoint.
  bool complete();

 private:
  /// Leaves the last step's outputs to the caller. Returns why it stopped before that step, if it did.
  std::string loop();
  /// In the latest row. If so, it says that.
  bool has_passed_threshold();
  void observe();
  void flush() const;
  void note_times();
  /// Returns the main frequencies, on the first rank.
  Row write_spectra();
  void summarize(const std::string& status);
  void write_report();

  Simulation& simulation_;
  const Outputs& outputs_;
  ResultsFolder& folder_;
  Log& log_;
  RunRecord record_;
  Findings findings_;
  std::vector<Observer> observers_;
  Checkpointer checkpointer_;
  Stopwatch looping_;
};

}  // namespace lbm
