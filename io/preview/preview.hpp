#pragma once

#include <filesystem>

#include "solver/planning/plan.hpp"

namespace lbm {

inline constexpr const char* preview_page = "preview.html";
inline constexpr const char* preview_index = "preview.vtm";

/// Writes what the cells make of the geometry, the boundaries and the zones of a plan on one rank: as
/// pictures, as a page with their legend, and for ParaView. It replaces only an earlier preview.
void write_preview(const std::filesystem::path& path, const Plan& plan, const std::string& name);

}  // namespace lbm
