// The parts of the report, as HTML. Each is empty if the run has nothing for it.
#pragma once

#include <filesystem>

#include "io/report/cuts_file.hpp"
#include "io/report/private_names.hpp"
#include "io/report/saved_run.hpp"

namespace lbm {

inline constexpr std::size_t most_reported_lines = 1000;

/// The headline figures, with what their error bars cover.
std::string answer_figures(const SavedRun& run, const std::vector<std::string>& columns);
/// Parts, boundaries and zones.
std::string case_table(const Node& root, const PrivateNames& private_names);
std::string view_figures(const std::vector<ViewPicture>& views, const UserUnits& units);
std::string cut_figures(const std::vector<CutPicture>& cuts, const UserUnits& units);
/// The forces on named solids, which some exporters name by the path of their file.
std::string solid_tables(const SavedRun& run, const PrivateNames& private_names);
/// The charts of the answers come first, and the others are folded.
std::string history_figures(const std::filesystem::path& file, const SavedRun& run,
                            const std::vector<std::string>& answers);
std::string spectrum_figures(const std::filesystem::path& file, const SavedRun& run);
/// Means with their errors, or else final values.
std::string key_figures(const SavedRun& run);
std::string balance_table(const SavedRun& run);

}  // namespace lbm
