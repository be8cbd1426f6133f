#pragma once

#include <filesystem>

#include "solver/monitors/snapshot.hpp"

namespace lbm {

/// Collective. The first rank writes all ranks' points to one .vti file, and holds a few million at a time.
void write_gathered_vti(const std::filesystem::path& file, const Snapshot& snapshot, const Ranks& ranks,
                        bool compress);

}  // namespace lbm
