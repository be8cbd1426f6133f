#pragma once

#include <optional>
#include <string>
#include <vector>

namespace lbm {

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
