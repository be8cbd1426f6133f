#pragma once

#include "driver/run/run_options.hpp"
#include "io/case/case.hpp"
#include "io/checkpoints/checkpoint_series.hpp"
#include "solver/stepping/simulation.hpp"

namespace lbm {

/// The case as this run is to read it: a resume finds the inputs that moved aside when the run began.
Case read_case_to_run(const RunOptions& options);

/// How a run comes by its results folder, and what becomes of an earlier run there. All of it is collective.
class RunFolder {
 public:
  /// With --resume, this locks the folder and looks into it. It throws an InputError if the checkpoints there
  /// are all damaged, or belong to a case with another flow. The arguments must outlive this.
  RunFolder(const RunOptions& options, const Case& definition, Ranks ranks);

  /// Says why there is nothing left to do, if that is so.
  const std::string& completion() const { return completion_; }
  /// Of the run that is resumed, if one is.
  const std::optional<Timing::Kept>& timing() const { return timing_; }

  const std::vector<CellSet>& covered_cells() const { return covered_cells_; }

  /// Restores the simulation or clears the folder, and saves the case there. The rest may be used after this.
  void take_over(Simulation& simulation, Diagnostics& diagnostics);

  ResultsFolder& folder() { return *folder_; }
  CheckpointSeries& checkpoints() { return *checkpoints_; }
  const std::string& name() const { return definition_.name; }
  const Settings& settings() const { return settings_; }
  const std::string& case_text() const { return case_text_; }

 private:
  void lock();
  void look_back();
  void check_resume_loses_nothing(Index step) const;
  void start_afresh(Diagnostics& diagnostics);

  const RunOptions& options_;
  const Case& definition_;
  Ranks ranks_;
  std::filesystem::path path_;
  /// The names that the observers will write.
  std::vector<std::string> planned_;
  Settings settings_;
  std::string case_text_;
  std::unique_ptr<ResultsFolder> folder_;
  std::unique_ptr<CheckpointSeries> checkpoints_;
  std::optional<Timing::Kept> timing_;
  std::vector<CellSet> covered_cells_;
  std::string completion_;
  /// Whether the folder holds the beginning of this very run, which starting again writes anew.
  bool repeats_unfinished_run_ = false;
  bool follows_finished_run_ = false;
};

}  // namespace lbm
