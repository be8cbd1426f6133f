#pragma once

#include "io/checkpoints/checkpoint_file.hpp"
#include "io/results/results_folder.hpp"
#include "io/results/step_files.hpp"

namespace lbm {

/// The checkpoints in a results folder. All functions are collective.
class CheckpointSeries {
 public:
  /// Lists them, and changes nothing. The folder must outlive this.
  CheckpointSeries(ResultsFolder& folder, const Ranks& ranks);

  bool is_empty() const { return steps_.empty(); }

  /// The record of the newest whose record is sound, and the whole state of the newest that is all sound.
  /// Both throw an InputError that says what is wrong with each, if there is none.
  CheckpointRecord newest_record();
  /// It also throws one if that checkpoint lacks a value of the simulation.
  void restore_newest(Simulation& simulation);
  /// A sentence for each that those have passed over.
  const std::vector<std::string>& complaints() const { return complaints_; }

  /// Adds one, unless this step has one, and only then removes all but the newest `keep`. Returns its name.
  std::string write(Simulation& simulation, const Settings& settings, const std::string& case_text, int keep);

 private:
  CheckpointRecord newest_that(const std::function<void(CheckpointFile&)>& read);

  ResultsFolder& folder_;
  Ranks ranks_;
  /// Rising.
  std::vector<Index> steps_;
  std::vector<Index> damaged_steps_;
  std::vector<std::string> complaints_;
};

}  // namespace lbm
