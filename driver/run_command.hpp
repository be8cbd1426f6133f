#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace lbm {

struct RunOptions {
  std::string case_file;
  std::vector<std::string> overrides;
  /// Empty for results/NAME.
  std::string output;
  bool overwrite = false;
  bool quiet = false;
};

/// `lbm run`. Nothing on disk changes until the case has passed every check.
void run_case(const RunOptions& options);

}  // namespace lbm
