#pragma once

#include <filesystem>
#include <map>

namespace lbm {

/// The files in templates/ by their stems, which the build puts into the program.
const std::map<std::string, std::string_view>& case_templates();

/// `lbm init`. It replaces no file.
void init_case(const std::string& name, const std::filesystem::path& folder);

}  // namespace lbm
