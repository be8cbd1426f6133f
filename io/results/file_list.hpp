#pragma once

#include <set>
#include <vector>

#include "io/disk.hpp"

namespace lbm {

/// The hidden list of what lbm wrote in a results folder. It also locks the folder, for as long as this
/// lives.
class FileList {
 public:
  static constexpr const char* name = ".lbm-files";

  /// Throws an InputError if another run holds the folder, or if a foreign file is among the `planned` names.
  /// Those without an extension are the starts of names. `option` is the one that names another folder.
  FileList(std::filesystem::path folder, const std::vector<std::string>& planned, std::string option);

  /// The listed files that still exist, and lie inside the folder.
  std::set<std::string> files() const;
  bool lists(const std::string& file) const { return added_.contains(file); }
  /// Those that were sealed, and hold something else now.
  std::set<std::string> edited_files() const;

  /// Throws an InputError if a foreign file has that name.
  void add(const std::string& file);
  /// Vouches for a file's content.
  void seal(const std::string& file, const std::string& text);
  void clear();
  void sync() const { list_.sync(); }

 private:
  void append(const std::string& line);

  std::filesystem::path folder_;
  std::string option_;
  GrowingFile list_;
  std::set<std::string> added_;
  bool has_appended_ = false;
};

}  // namespace lbm
