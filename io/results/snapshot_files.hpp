// One snapshot as files that ParaView opens. The writers throw a ResourceError if the disk fails them.
#pragma once

#include <filesystem>

#include "solver/snapshot.hpp"

namespace lbm {

inline constexpr int snapshot_format_version = 1;

/// Collective. VTKHDF image data, with the case's text and the run's units under /lbm.
void write_hdf_snapshot(const std::filesystem::path& file, const Snapshot& snapshot, const Ranks& ranks,
                        bool compress, const std::string& case_text);

/// This rank's piece, as VTK XML image data.
void write_vti_snapshot(const std::filesystem::path& file, const Snapshot& snapshot, bool compress);

/// The text of a .pvti file that joins pieces. `names` has one for each rank, relative to that file.
std::string pvti_text(const Snapshot& snapshot, const std::vector<std::string>& names);

}  // namespace lbm
