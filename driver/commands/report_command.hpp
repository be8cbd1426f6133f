#pragma once

#include <filesystem>

namespace lbm {

/// `lbm report`. With no `output`, the page goes into the results folder. It replaces only a page of lbm's
/// that has not been edited.
void write_report(const std::filesystem::path& folder, const std::filesystem::path& output);

}  // namespace lbm
