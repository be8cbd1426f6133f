#pragma once

#include <optional>
#include <string>
#include <vector>

namespace lbm {

/// The exit code of a run that has stopped at a checkpoint. Those of errors are the kinds of Failure.
inline constexpr int stopped_early_code = 75;

struct RunOptions {
  std::string case_file;
  std::vector<std::string> overrides;
  /// Empty for results/NAME.
  std::string output;
  bool overwrite = false;
  bool resume = false;
  /// In seconds from the program's start.
  std::optional<double> wall_time;
  bool quiet = false;
};

}  // namespace lbm
