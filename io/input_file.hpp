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

/// All its bytes. One that is too large is refused with `remedy`.
inline std::string read_input(const std::filesystem::path& file, std::int64_t most_megabytes,
                              const std::string& remedy) {
  std::ifstream stream = open_input(file);
  // A pipe has no size.
  std::error_code unknown;
  const std::uintmax_t size =
      std::filesystem::is_regular_file(file) ? std::filesystem::file_size(file, unknown) : 0;
  const auto most_bytes = static_cast<std::uintmax_t>(most_megabytes) * 1'000'000;
  std::string bytes;
  for (std::uintmax_t wanted = size + 1; stream; wanted = 1 << 16) {
    const std::size_t done = bytes.size();
    if (size > most_bytes || done > most_bytes) {
      throw InputError(file.string() + " is over " + std::to_string(most_megabytes) +
                       " MB, which is too large. " + remedy);
    }
    bytes.resize(done + wanted);
    bytes.resize(done + stream.read(&bytes[done], static_cast<std::streamsize>(wanted)).gcount());
  }
  return bytes;
}

}  // namespace lbm
