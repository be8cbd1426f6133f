#pragma once

#include <filesystem>

namespace lbm {

/// Whether a file has the form that lbm gives files of its name. This judges what no seal covers: the files
/// in version 1 of the file list, and the last rows of a run that was killed.
bool has_own_form(const std::filesystem::path& folder, const std::string& name);

/// Whether it is of a kind that users edit by hand.
bool is_text_result(const std::filesystem::path& file);

}  // namespace lbm
