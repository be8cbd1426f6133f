#pragma once

#include "io/results/results_folder.hpp"
#include "io/results/step_files.hpp"
#include "solver/setup/schedule.hpp"

namespace lbm {

/// Files STEM/step_*, and the index that lets ParaView open them as one series in time: STEM.hdf.series for
/// HDF5 files, or else STEM.pvd. Only the first rank knows the files from before a resume.
class FileSeries {
 public:
  FileSeries(ResultsFolder& folder, std::string stem, bool is_hdf, const Schedule& schedule);

  static std::string index_name(const std::string& stem, bool is_hdf) {
    return stem + (is_hdf ? ".hdf.series" : ".pvd");
  }
  static std::string prefix(const std::string& stem) { return stem + "/step_"; }

  std::string name_for(Index step, const std::string& ending) const {
    return step_file_name(prefix(stem_), step, ending);
  }
  /// Negative if it is empty.
  Index last_step() const { return files_.empty() ? -1 : files_.back().step; }
  /// Of a file that has been published.
  void add(Index step, double time, const std::string& ending);

  /// Takes all that comes after a step out of each series in a folder.
  static void rewind_all(ResultsFolder& folder, Index step, const Schedule& schedule);

 private:
  void publish_index();

  ResultsFolder& folder_;
  std::string stem_;
  bool is_hdf_;
  std::vector<StepFile> files_;
  std::map<Index, double> times_;
};

}  // namespace lbm
