#pragma once

#include <filesystem>

#include "io/report/user_units.hpp"
#include "io/text/json.hpp"

namespace lbm {

/// This bounds a page's size, however many probes and parts a case has.
inline constexpr std::size_t most_reported_columns = 1000;

/// What a results folder says of its run.
struct SavedRun {
  /// Its tables have only their first columns and those that the case names, and its balances no `by_name`.
  Json summary;
  /// Empty if its user has removed or broken it.
  Node saved_case;
  UserUnits units;
};

/// Throws an InputError unless the folder has a summary that this release can read.
SavedRun read_saved_run(const std::filesystem::path& folder);
/// Throws the InputError for a summary that is damaged.
[[noreturn]] void refuse_summary(const std::filesystem::path& folder, const Json::exception& error);

}  // namespace lbm
