#pragma once

#include "driver/run/run_options.hpp"

namespace lbm {

struct StudyOptions {
  /// Its output is the study's folder, by default results/NAME_study. It has no wall time.
  RunOptions run;
  /// Only this one of the runs, from 0.
  std::optional<int> index;
  bool lists = false;
};

/// Returns the exit code: that of a stop, or else of the first run that failed.
int run_study(const StudyOptions& options);

}  // namespace lbm
