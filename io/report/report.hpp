#pragma once

#include <filesystem>
#include <string>

namespace lbm {

inline constexpr const char* report_file = "report.html";

/// The page for a results folder, from its files alone. Throws an InputError unless it has a summary.
std::string report_html(const std::filesystem::path& folder);

}  // namespace lbm
