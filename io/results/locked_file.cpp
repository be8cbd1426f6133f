#include "io/results/locked_file.hpp"

#include <array>

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "io/files/disk.hpp"

namespace lbm {
namespace {

int open_to_append(const std::filesystem::path& path) {
  return open(path.c_str(), O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, DEFFILEMODE);
}

}  // namespace

LockedFile::Descriptor::~Descriptor() {
  if (number >= 0) close(number);
}

LockedFile::LockedFile(std::filesystem::path path, const std::filesystem::path& draft)
    : path_(std::move(path)) {
  int& number = descriptor_.number;
  number = open_to_append(path_);
  if (number < 0 && errno == EACCES) number = open(path_.c_str(), O_RDONLY | O_CLOEXEC);
  if (number < 0) fail_to_write(path_);
  if (!lock()) return;
  struct stat held {};
  struct stat named {};
  if (fstat(number, &held) != 0 || stat(path_.c_str(), &named) != 0) fail_to_write(path_);
  // Another process may have put its copy there since this one was opened.
  is_held_ = held.st_ino == named.st_ino;
  if (is_held_ && !may_change_in_place(path_)) replace_by_copy(draft);
}

/// Some cluster file systems have no locks. SMB gives EACCES for one that is taken.
bool LockedFile::lock() const {
  return flock(descriptor_.number, LOCK_EX | LOCK_NB) == 0 || (errno != EWOULDBLOCK && errno != EACCES);
}

void LockedFile::replace_by_copy(const std::filesystem::path& draft) {
  const std::string content = text();
  const auto modified = std::filesystem::last_write_time(path_);
  std::filesystem::remove(draft);
  // The old lock lasts until the new one bears the name.
  Descriptor shared;
  std::swap(shared.number, descriptor_.number);
  descriptor_.number = open_to_append(draft);
  if (descriptor_.number < 0 || !lock()) fail_to_write(path_);
  append(content);
  sync();
  std::filesystem::last_write_time(draft, modified);
  std::filesystem::rename(draft, path_);
}

std::string LockedFile::text() const {
  std::string content;
  std::array<char, 1 << 16> block{};
  for (;;) {
    const ssize_t count = pread(descriptor_.number, block.data(), block.size(), std::ssize(content));
    if (count < 0) fail_to_write(path_);
    if (count <= 0) return content;
    content.append(block.data(), count);
  }
}

void LockedFile::append(const std::string& text) const {
  for (std::size_t done = 0; done < text.size();) {
    const ssize_t count = ::write(descriptor_.number, &text[done], text.size() - done);
    if (count <= 0) fail_to_write(path_);
    done += count;
  }
}

void LockedFile::clear() const {
  if (ftruncate(descriptor_.number, 0) != 0) fail_to_write(path_);
}

void LockedFile::sync() const { sync_to_disk(descriptor_.number, path_); }

}  // namespace lbm
