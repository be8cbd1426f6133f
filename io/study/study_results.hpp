#pragma once

#include "io/study/grid_convergence.hpp"
#include "io/study/study_plan.hpp"

namespace lbm {

inline constexpr const char* study_table_file = "study.csv";

struct Figure {
  double value;
  /// Of a mean.
  std::optional<double> error;
};

struct RunOutcome {
  StudyRun run;
  /// `waiting`, `failed`, or that of its summary.
  std::string status = "waiting";
  std::string error;
  std::vector<std::string> warnings;
  /// The finest; the cells of air; and real time.
  double cell_size = 0, cells = 0, seconds = 0;
  /// Of a run that has finished, by column: means if it has any, and else last values. They are for the
  /// thickness of the case's own grid.
  std::map<std::string, Figure> figures;
  /// Of a finest grid, where the others have finished too.
  std::map<std::string, GridConvergence> convergence;

  bool is_finished() const { return status == "finished"; }
};

/// What a study's folder holds of its runs.
class StudyResults {
 public:
  /// The plan must outlive this.
  StudyResults(const StudyPlan& plan, std::filesystem::path folder, std::vector<StudyRun> runs);

  /// Takes in a run that has just ended: with an error, or else as its folder says.
  void read(int number, const std::string& error = "");
  /// The same for whatever its folder holds, unless that is of another case.
  void look_for(int number);

  /// Whether a run's folder holds the end of its very case.
  bool has_own_results(const StudyRun& run) const;

  /// By this file and its text, a task of an array tells the others that it has failed.
  static std::string failure_file(const StudyRun& run) { return run.name + ".failed.txt"; }
  static std::string failure_note(const StudyRun& run, const std::string& error);

  const StudyPlan& plan() const { return plan_; }
  const std::vector<RunOutcome>& outcomes() const { return outcomes_; }
  std::filesystem::path folder_of(const RunOutcome& outcome) const { return folder_ / outcome.run.name; }

  /// The text of study.csv.
  std::string table() const;

 private:
  void read_figures(RunOutcome& outcome);
  void compare_grids(int finest);

  const StudyPlan& plan_;
  std::filesystem::path folder_;
  std::vector<RunOutcome> outcomes_;
  /// In the order of the history.
  std::vector<std::string> columns_;
};

}  // namespace lbm
