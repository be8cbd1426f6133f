#pragma once

#include <cerrno>
#include <filesystem>
#include <fstream>

#include "kernels/errors.hpp"

namespace lbm {

/// Throws an InputError that gives the system's reason.
inline std::ifstream open_input(const std::filesystem::path& file) {
  std::ifstream stream(file, std::ios::binary);
  const int reason = !stream ? errno : std::filesystem::is_directory(file) ? EISDIR : 0;
  if (reason != 0) {
    throw InputError("cannot read " + file.string() + ": " + std::generic_category().message(reason) +
                     ". Check the path.");
  }
  return stream;
}

}  // namespace lbm
