#include "io/files/disk.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include "kernels/base/errors.hpp"

namespace lbm {

namespace fs = std::filesystem;

void fail_to_write(const fs::path& path) {
  const int number = errno == 0 ? EIO : errno;
  const bool is_barred = number == EACCES || number == EPERM || number == EROFS;
  throw ResourceError(fmt::format("Cannot write {}: {}. {}, or name another folder with --output.",
                                  path.string(), std::generic_category().message(number),
                                  is_barred ? "Make it writable" : "Free some disk space"));
}

void sync_to_disk(const fs::path& path) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "re"), &std::fclose);
  if (!file) fail_to_write(path);
  sync_to_disk(fileno(file.get()), path);
}

void sync_to_disk(int descriptor, const fs::path& path) {
  // Some file systems have nothing to sync.
  if (fsync(descriptor) != 0 && errno != EINVAL && errno != ENOTSUP) fail_to_write(path);
}

bool may_change_in_place(const fs::path& file) {
  return !fs::is_symlink(file) && fs::hard_link_count(file) <= 1 && access(file.c_str(), W_OK) == 0;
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
  if (file_) sync_to_disk(descriptor(), path_);
}

int GrowingFile::descriptor() const { return fileno(file_.get()); }

}  // namespace lbm
