#pragma once

#include <mutex>

#include "io/results/file_list.hpp"
#include "io/results/growing_result.hpp"
#include "solver/ranks/ranks.hpp"

namespace lbm {

/// The folder of one run, locked for as long as this lives. No file that lbm did not write is ever moved,
/// removed or replaced, and no reader sees half a file: each is written under another name first. One
/// that the user has edited is renamed, to kept_NAME, where it would be replaced or removed.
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
  /// Those that lbm wrote, and whose names start so.
  std::vector<std::string> files(const std::string& prefix = "") const;
  bool has(const std::string& name) const;
  bool is_edited(const std::string& name) const;
  /// Throws an InputError if the user has edited one of these files, which `option` would replace or remove,
  /// or has made its folder read-only.
  void check_replaceable(const std::vector<std::string>& names, const std::string& option) const;
  /// Throws an InputError if files of these names could not be created.
  void check_writable(const std::vector<std::string>& names) const;

  /// Removes earlier results, or moves them to the first free `path`.N, which it returns. If one file will
  /// not go, all stay.
  void remove_earlier();
  std::filesystem::path move_earlier_aside();
  /// Only if lbm wrote it.
  void remove(const std::string& name);
  /// Removes what a killed run had begun to write.
  void remove_drafts() const;

  /// This must outlive what it returns.
  GrowingResult grow(const std::string& name);
  /// Keeps only the start of a file.
  void shorten(const std::string& name, std::uintmax_t bytes);
  void publish(const std::string& name, const Writer& write);
  void publish(const std::string& name, const std::string& text);
  /// Collective: one file from all ranks, or one from each whose name is not empty. It is on the disk on
  /// return.
  void publish_together(const Ranks& ranks, const std::string& name, const Writer& write);
  void publish_each(const Ranks& ranks, const std::vector<std::string>& names, const Writer& write);

 private:
  void claim(const std::string& name);
  void set_aside(const std::string& name) const;
  std::filesystem::path draft_of(const std::string& name) const;
  /// `on_whole` gets the draft before that takes the name.
  void write_aside(const std::string& name, const Writer& write, const Writer& on_whole) const;
  void write_sealed(const std::string& name, const Writer& write);

  std::filesystem::path path_;
  std::optional<FileList> list_;
  mutable std::mutex list_mutex_;
};

}  // namespace lbm
