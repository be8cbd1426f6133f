// Writing to a disk that may be full, or lose power. Every failure throws a ResourceError.
#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <string>

#include "kernels/base/number.hpp"

namespace lbm {

inline constexpr double slow_disk_bytes_per_second = 200e6;

/// Gives the system's reason, from errno.
[[noreturn]] void fail_to_write(const std::filesystem::path& path);

/// Returns when a file, or a folder's list of names, has reached the disk.
void sync_to_disk(const std::filesystem::path& path);
/// The same for a file that is open.
void sync_to_disk(int descriptor, const std::filesystem::path& path);

/// Whether an existing file may be written to, and no other name, as in a backup, would show the change.
bool may_change_in_place(const std::filesystem::path& file);

/// Makes sure that an existing file can grow to this size, and may extend it with zeros.
void reserve_room(const std::filesystem::path& file, Index bytes);

/// A file that grows line by line, each of which has left the program when `append` returns.
class GrowingFile {
 public:
  /// One that drops its text.
  GrowingFile() = default;
  /// Opens it for appending, and creates it if need be.
  explicit GrowingFile(std::filesystem::path path);

  void append(const std::string& text);
  void sync() const;
  int descriptor() const;

 private:
  std::filesystem::path path_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_{nullptr, &std::fclose};
};

}  // namespace lbm
