#include "io/disk.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include "kernels/errors.hpp"

namespace lbm {

namespace fs = std::filesystem;

void fail_to_write(const fs::path& path) {
  const std::string reason = std::generic_category().message(errno == 0 ? EIO : errno);
  throw ResourceError(
      fmt::format("Cannot write {}: {}. Free some disk space, or name another folder with --output.",
                  path.string(), reason));
}

void sync_to_disk(const fs::path& path) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) fail_to_write(path);
  const int reason = fsync(descriptor) == 0 ? 0 : errno;
  close(descriptor);
  errno = reason;
  // Some file systems have nothing to sync.
  if (reason != 0 && reason != EINVAL && reason != ENOTSUP) fail_to_write(path);
}

void reserve_room(const fs::path& file, Index bytes) {
  const GrowingFile opened(file);
  if (fallocate(opened.descriptor(), 0, 0, bytes) == 0) return;
  if (errno != EOPNOTSUPP && errno != EINTR) fail_to_write(file);
  if (fs::space(file).available >= static_cast<std::uintmax_t>(bytes)) return;
  errno = ENOSPC;
  fail_to_write(file);
}

GrowingFile::GrowingFile(fs::path path)
    : path_(std::move(path)), file_(std::fopen(path_.c_str(), "ae"), &std::fclose) {
  if (!file_) fail_to_write(path_);
}

void GrowingFile::append(const std::string& text) {
  if (!file_) return;
  if (std::fwrite(text.data(), 1, text.size(), file_.get()) != text.size() || std::fflush(file_.get()) != 0) {
    fail_to_write(path_);
  }
}

void GrowingFile::sync() const {
  if (file_) sync_to_disk(path_);
}

int GrowingFile::descriptor() const { return fileno(file_.get()); }

}  // namespace lbm
