#pragma once

#include <mutex>

#include "io/results/file_list.hpp"
#include "solver/ranks/ranks.hpp"

namespace lbm {

/// The folder of one run, locked for as long as this lives. No file that lbm did not write is ever moved,
/// removed or replaced, and no reader sees half a file: each is written under another name first.
///
/// The first rank keeps the folder. On the others it seems empty, and only the functions that take ranks act.
/// Several threads may publish at once.
class ResultsFolder {
 public:
  using Writer = std::function<void(const std::filesystem::path&)>;

  /// Collective. Changes no results. See FileList for `planned` and `option`.
  ResultsFolder(const std::filesystem::path& path, const std::vector<std::string>& planned,
                const Ranks& ranks, const std::string& option = "--output");

  const std::filesystem::path& path() const { return path_; }
  std::vector<std::string> files() const;
  bool has(const std::string& name) const { return list_ && list_->files().contains(name); }
  /// Throws an InputError if the user has edited a file, other than `spared`, which `option` would replace.
  void check_unedited(const std::string& option, const std::filesystem::path& spared = {}) const;

  /// Removes earlier results, or moves them to the first free `path`.N, which it returns.
  void remove_earlier();
  std::filesystem::path move_earlier_aside();
  /// Only if lbm wrote it.
  void remove(const std::string& name);
  /// Removes what a killed run had begun to write.
  void remove_drafts() const;

  GrowingFile grow(const std::string& name);
  void publish(const std::string& name, const Writer& write);
  void publish(const std::string& name, const std::string& text);
  /// For a file that users may edit and run.
  void publish_editable(const std::string& name, const std::string& text);
  /// Collective: one file from all ranks, or one from each whose name is not empty. It is on the disk on
  /// return.
  void publish_together(const Ranks& ranks, const std::string& name, const Writer& write);
  void publish_each(const Ranks& ranks, const std::vector<std::string>& names, const Writer& write);

 private:
  std::filesystem::path claim(const std::string& name);
  std::filesystem::path draft_of(const std::string& name) const;
  void write_aside(const std::string& name, const Writer& write) const;

  std::filesystem::path path_;
  std::optional<FileList> list_;
  std::mutex list_mutex_;
};

}  // namespace lbm
