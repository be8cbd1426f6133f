#pragma once

#include <string>
#include <vector>

namespace lbm {

struct CheckOptions {
  std::string case_file;
  std::vector<std::string> overrides;
  int ranks = 1;
  bool json = false;
  /// Empty for none.
  std::string preview;
};

/// `lbm check`. It works on one rank, and writes nothing but the preview.
void check_case(const CheckOptions& options);

}  // namespace lbm
