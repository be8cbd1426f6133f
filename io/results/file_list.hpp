#pragma once

#include <map>
#include <vector>

#include "io/results/locked_file.hpp"
#include "io/results/seal.hpp"
#include "kernels/base/errors.hpp"

namespace lbm {

/// Another process holds the folder.
struct FolderInUse : InputError {
  using InputError::InputError;
};

/// The cuts that the report draws.
inline constexpr const char* cuts_file = "cuts.cbor";

/// Starts the name of each file that is not yet whole, or is on its way out.
inline constexpr const char* draft_prefix = ".lbm-draft";

/// The hidden list of what lbm wrote in a results folder. It also locks the folder, for as long as this
/// lives. It only grows, by lines that come before what they describe, so that a kill leaves it true:
///
///     NAME           lbm is about to create this file
///     NAME tab SEAL  a content that lbm gave it
///     NAME tab +     it may have grown beyond its last seal
class FileList {
 public:
  static constexpr const char* name = ".lbm-files";

  /// Throws an InputError if another run holds the folder, or if a foreign file is among the `planned` names.
  /// Those without an extension are the starts of names. `option` is the one that names another folder.
  FileList(std::filesystem::path folder, const std::vector<std::string>& planned, std::string option);

  /// The listed files that still exist, and whose names start so.
  std::vector<std::string> files(const std::string& prefix = "") const;
  bool has(const std::string& file) const;
  /// Whether a listed file holds something that lbm did not write.
  bool is_edited(const std::string& file) const;
  /// Whether one that is not edited has a seal for all that it holds.
  bool is_sealed(const std::string& file) const;
  std::string text() const { return list_->text(); }

  /// Throws an InputError if a foreign file has that name.
  void add(const std::string& file);
  void seal(const std::string& file, const Seal& seal);
  void let_grow(const std::string& file);
  void clear();
  void sync() const { list_->sync(); }

 private:
  struct Content {
    std::vector<Seal> seals;
    bool is_growing = false;
  };

  void check_way_is_clear(const std::vector<std::string>& planned) const;
  void find_end_of_writing();
  void take_in(const std::string& line);
  void append(const std::string& line);

  std::filesystem::path folder_;
  std::string option_;
  std::optional<LockedFile> list_;
  std::map<std::string, Content> contents_;
  /// Of a run that has ended and has left files with no seals.
  std::optional<std::filesystem::file_time_type> end_of_writing_;
  /// What must come before the next line.
  std::string lead_;
};

}  // namespace lbm
