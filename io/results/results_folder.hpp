#pragma once

#include <cstdio>
#include <filesystem>
#include <functional>
#include <memory>
#include <set>
#include <string>
#include <vector>

namespace lbm {

/// A file that grows line by line, each of which has left the program when `append` returns.
class GrowingFile {
 public:
  /// Opens it for appending, and creates it if need be.
  explicit GrowingFile(std::filesystem::path path);

  void append(const std::string& text);
  int descriptor() const;

 private:
  std::filesystem::path path_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
};

/// Throws a ResourceError that gives the system's reason, from errno.
[[noreturn]] void fail_to_write(const std::filesystem::path& path);

/// The folder of one run, locked for as long as this lives. A list in the folder records what lbm wrote, so
/// that no other file is ever moved, removed or replaced.
class ResultsFolder {
 public:
  /// Moves earlier results to the first free `path`.N, or removes them if `overwrite` is set. `planned` are
  /// the starts of the names that the run may write: a foreign file among them is an InputError, as is a
  /// folder that another run holds.
  ResultsFolder(const std::filesystem::path& path, bool overwrite, const std::vector<std::string>& planned);

  const std::filesystem::path& path() const { return path_; }
  /// Where the earlier results went; empty if there were none.
  const std::filesystem::path& moved_aside() const { return moved_aside_; }

  GrowingFile grow(const std::string& name);
  /// `write` makes the file under another name, so that no reader sees half of it.
  void publish(const std::string& name, const std::function<void(const std::filesystem::path&)>& write);
  void publish(const std::string& name, const std::string& text);
  /// For a file that users may edit and run. Once they have, `overwrite` refuses to remove it.
  void publish_editable(const std::string& name, const std::string& text);

 private:
  std::filesystem::path claim(const std::string& name);
  void clear_away(const std::set<std::string>& earlier, bool overwrite);

  std::filesystem::path path_;
  std::filesystem::path moved_aside_;
  GrowingFile list_;
  std::set<std::string> claimed_;
};

}  // namespace lbm
