// Files that are named for a step, such as flow/step_000000100.hdf.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "kernels/base/number.hpp"

namespace lbm {

inline constexpr const char* snapshot_stem = "flow";
inline constexpr const char* snapshot_prefix = "flow/step_";
inline constexpr const char* checkpoint_prefix = "checkpoints/step_";
inline constexpr const char* checkpoint_ending = ".h5";

struct StepFile {
  /// Relative to the results folder.
  std::string name;
  Index step;
  /// All after the step's number.
  std::string ending;
};

std::string step_file_name(const std::string& prefix, Index step, const std::string& ending);

/// Those of the names that are of this form, in order of step.
std::vector<StepFile> step_files(const std::vector<std::string>& names, const std::string& prefix);

/// The same for the files that lie in a results folder, and have one of the endings.
std::vector<StepFile> find_step_files(const std::filesystem::path& folder, const std::string& prefix,
                                      const std::vector<std::string>& endings);

}  // namespace lbm
