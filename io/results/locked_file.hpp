#pragma once

#include <filesystem>
#include <string>

namespace lbm {

/// A file that one process at a time may hold; the system drops the lock however that ends. All reading and
/// writing goes through the descriptor that has the lock, as an SMB share bars any other.
class LockedFile {
 public:
  /// Creates it if need be. If it shares its content with a backup, by a link, a copy takes its place; that
  /// is made under the name `draft`.
  LockedFile(std::filesystem::path path, const std::filesystem::path& draft);
  LockedFile(const LockedFile&) = delete;
  LockedFile& operator=(const LockedFile&) = delete;
  ~LockedFile() = default;

  /// False if another process has it. The rest is then of no use.
  bool is_held() const { return is_held_; }

  std::string text() const;
  void append(const std::string& text) const;
  void clear() const;
  void sync() const;

 private:
  struct Descriptor {
    Descriptor() = default;
    Descriptor(const Descriptor&) = delete;
    Descriptor& operator=(const Descriptor&) = delete;
    ~Descriptor();
    int number = -1;
  };

  bool lock() const;
  void replace_by_copy(const std::filesystem::path& draft);

  std::filesystem::path path_;
  Descriptor descriptor_;
  bool is_held_ = false;
};

}  // namespace lbm
