#pragma once

#include <filesystem>
#include <string>

namespace lbm {

inline constexpr const char* report_file = "report.html";

/// The page for a results folder, from its files alone, and with no absolute path or host name. Throws an
/// InputError unless it has a summary.
std::string report_html(const std::filesystem::path& folder);

/// Whether a page that lbm wrote has been changed since, as far as the page itself can tell.
bool is_edited_page(std::string page);

}  // namespace lbm
