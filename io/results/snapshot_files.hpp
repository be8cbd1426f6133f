// One snapshot as a file that ParaView opens. Both writers throw a ResourceError if the disk fails them.
#pragma once

#include <filesystem>

#include "solver/snapshot.hpp"

namespace lbm {

inline constexpr int snapshot_format_version = 1;

/// VTKHDF image data, with the case's text and the run's units under /lbm.
void write_hdf_snapshot(const std::filesystem::path& file, const Snapshot& snapshot,
                        const std::string& case_text);

/// VTK XML image data.
void write_vti_snapshot(const std::filesystem::path& file, const Snapshot& snapshot);

}  // namespace lbm
