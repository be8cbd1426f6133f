// The parts of the report, as HTML. Each is empty if the run has nothing for it.
#pragma once

#include <filesystem>

#include "io/report/cuts_file.hpp"
#include "io/report/private_names.hpp"
#include "io/text/column_name.hpp"
#include "io/text/json.hpp"

namespace lbm {

/// These bound the page's size, however many probes and parts a case has.
inline constexpr std::size_t most_reported_columns = 1000;
inline constexpr std::size_t most_reported_lines = 1000;

/// Parts, boundaries and zones.
std::string case_table(const Node& root, const PrivateNames& private_names);
std::string cut_figures(const std::vector<CutPicture>& cuts);
std::string history_figures(const std::filesystem::path& file, const Json& summary);
std::string spectrum_figures(const std::filesystem::path& file, const Json& summary);
/// Means with their errors, or else final values.
std::string key_figures(const Json& summary);
std::string balance_table(const Json& summary);

}  // namespace lbm
