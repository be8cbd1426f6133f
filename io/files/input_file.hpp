#pragma once

#include <filesystem>
#include <fstream>

#include "kernels/base/errors.hpp"

namespace lbm {

/// Throws an InputError that gives the system's reason.
std::ifstream open_input(const std::filesystem::path& file);

/// All its bytes. One that is too large is refused with `remedy`.
std::string read_input(const std::filesystem::path& file, std::int64_t most_megabytes,
                       const std::string& remedy);

/// The same, but a gzipped file is unpacked, and the limit holds for what comes out.
std::string read_unpacked(const std::filesystem::path& file, std::int64_t most_megabytes,
                          const std::string& remedy);

}  // namespace lbm
