#pragma once

#include <filesystem>

#include "solver/monitors/snapshot.hpp"

namespace lbm {

inline constexpr int snapshot_format_version = 1;

/// Collective. VTKHDF image data, with the case's text and the run's units under /lbm. Throws a ResourceError
/// if the disk fails it.
void write_hdf_snapshot(const std::filesystem::path& file, const Snapshot& snapshot, const Ranks& ranks,
                        bool compress, const std::string& case_text);

}  // namespace lbm
