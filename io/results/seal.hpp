#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "io/text/checksum.hpp"
#include "kernels/base/number.hpp"

namespace lbm {

/// What tells whether a file still holds what lbm wrote. It holds for a copy of the file too.
struct Seal {
  std::uint64_t checksum = checksum_basis;
  /// Version 1 of the file list has no sizes.
  std::optional<Index> bytes = 0;
  /// Of a file that was written in one go. Its checksum then takes at most 64 MiB, in evenly spaced blocks,
  /// and a large file that still has this time is not read at all.
  std::optional<Index> modified;

  static Seal of_whole(const std::filesystem::path& file);
  /// This one can be extended. A file that does not exist counts as empty.
  static Seal of_growing(const std::filesystem::path& file);
  void extend(const std::string& text);

  bool fits(const std::filesystem::path& file) const;
  bool fits_start_of(const std::filesystem::path& file) const;

  /// Fields with tabs between them.
  std::string text() const;
  static std::optional<Seal> parse(const std::string& fields);
};

}  // namespace lbm
