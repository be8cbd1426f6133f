#pragma once

#include <filesystem>

#include "solver/monitors/snapshot.hpp"

namespace lbm {

inline constexpr int snapshot_format_version = 1;

/// Collective. VTKHDF image data, or an unstructured grid of a refined grid's cells; with the case's text and
/// the run's units under /lbm. Throws a ResourceError if the disk fails it.
void write_hdf_snapshot(const std::filesystem::path& file, const Snapshot& snapshot, const Ranks& ranks,
                        bool compress, const std::string& case_text);

/// This rank's cells of a refined grid, as an unstructured grid in VTK's XML format.
void write_vtu(const std::filesystem::path& file, const Snapshot& snapshot, bool compress);
/// The text of a .pvtu file that joins such pieces. Their names are relative to it.
std::string pvtu_text(const Snapshot& snapshot, const std::vector<std::string>& names);

}  // namespace lbm
