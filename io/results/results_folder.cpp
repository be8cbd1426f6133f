#include "io/results/results_folder.hpp"

#include <algorithm>

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include "kernels/errors.hpp"

namespace lbm {
namespace {

namespace fs = std::filesystem;

constexpr const char* draft_prefix = ".lbm-draft";

fs::path make_folder(const fs::path& path, const std::string& option = "--output") {
  std::error_code error;
  fs::create_directories(path, error);
  if (error == std::errc::no_space_on_device) fail_to_write(path);
  if (error || access(path.c_str(), W_OK) != 0) {
    throw InputError(fmt::format("Cannot write results to {}: {}. Name another folder with {}.",
                                 path.string(),
                                 error ? error.message() : std::generic_category().message(errno), option));
  }
  return fs::canonical(path);
}

dev_t disk_of(const fs::path& folder) {
  struct stat status {};
  if (stat(folder.c_str(), &status) != 0) fail_to_write(folder);
  return status.st_dev;
}

/// Removes a file, and the folders up to `top` that this leaves empty.
void remove_upwards(fs::path path, const fs::path& top) {
  std::error_code still_in_use;
  fs::remove(path);
  do {
    path = path.parent_path();
  } while (path != top && !fs::is_symlink(path) && fs::remove(path, still_in_use));
}

}  // namespace

ResultsFolder::ResultsFolder(const fs::path& path, const std::vector<std::string>& planned,
                             const Ranks& ranks, const std::string& option) {
  if (ranks.is_first()) list_.emplace(path_ = make_folder(path, option), planned, option);
  path_ = ranks.first_text(path_);
  if (!fs::is_directory(path_)) {
    throw InputError(
        fmt::format("Rank {} cannot see {}. Name a folder that all machines share with --output.",
                    ranks.rank(), path_.string()));
  }
}

std::vector<std::string> ResultsFolder::files() const {
  const std::set<std::string> names = list_ ? list_->files() : std::set<std::string>{};
  return {names.begin(), names.end()};
}

void ResultsFolder::check_unedited(const std::string& option, const fs::path& spared) const {
  if (!list_) return;
  for (const std::string& name : list_->edited_files()) {
    if (!spared.empty() && fs::equivalent(path_ / name, spared)) continue;
    throw InputError(
        fmt::format("{0} has been edited, and {1} would lose that. Move it elsewhere, or leave out {1}.",
                    (path_ / name).string(), option));
  }
}

void ResultsFolder::remove_earlier() {
  for (const std::string& name : files()) remove(name);
  if (list_) list_->clear();
}

fs::path ResultsFolder::move_earlier_aside() {
  const std::vector<std::string> earlier = files();
  fs::path aside;
  if (!earlier.empty()) {
    int number = 1;
    while (fs::exists(fs::symlink_status(fmt::format("{}.{}", path_.string(), number)))) ++number;
    aside = make_folder(fmt::format("{}.{}", path_.string(), number));
    fs::copy_file(path_ / FileList::name, aside / FileList::name);
  }
  for (const std::string& name : earlier) {
    fs::create_directories((aside / name).parent_path());
    std::error_code error;
    fs::rename(path_ / name, aside / name, error);
    // The folder may be a mount of its own.
    if (error) fs::copy_file(path_ / name, aside / name);
    remove(name);
  }
  remove_earlier();
  return aside;
}

void ResultsFolder::remove(const std::string& name) {
  const std::lock_guard lock(list_mutex_);
  if (list_ && list_->lists(name)) remove_upwards(path_ / name, path_);
}

void ResultsFolder::remove_drafts() const {
  if (!list_) return;
  std::set<fs::path> folders{path_};
  for (const fs::directory_entry& entry : fs::directory_iterator(path_)) {
    if (entry.is_directory() && disk_of(entry.path()) != disk_of(path_)) folders.insert(entry.path());
  }
  for (const fs::path& folder : folders) {
    for (const fs::directory_entry& entry :
         fs::directory_iterator(folder, fs::directory_options::skip_permission_denied)) {
      if (entry.path().filename().string().starts_with(draft_prefix)) fs::remove(entry.path());
    }
  }
}

fs::path ResultsFolder::claim(const std::string& name) {
  if (!list_) return {};
  const std::lock_guard lock(list_mutex_);
  list_->add(name);
  fs::create_directories((path_ / name).parent_path());
  return path_ / name;
}

fs::path ResultsFolder::draft_of(const std::string& name) const {
  std::string flat = name;
  std::replace(flat.begin(), flat.end(), '/', '-');
  // Renaming works within one file system only.
  const fs::path inner = path_ / *fs::path(name).begin();
  const bool is_apart = flat != name && disk_of(inner) != disk_of(path_);
  return (is_apart ? inner : path_) / fmt::format("{}-{}", draft_prefix, flat);
}

/// `write` may also be at work on the same draft on other ranks.
void ResultsFolder::write_aside(const std::string& name, const Writer& write) const {
  const fs::path draft = draft_of(name);
  try {
    write(draft);
    sync_to_disk(draft);
    fs::rename(draft, path_ / name);
  } catch (...) {
    std::error_code ignored;
    fs::remove(draft, ignored);
    throw;
  }
  sync_to_disk((path_ / name).parent_path());
}

GrowingFile ResultsFolder::grow(const std::string& name) {
  return list_ ? GrowingFile(claim(name)) : GrowingFile();
}

void ResultsFolder::publish(const std::string& name, const Writer& write) {
  if (!list_) return;
  claim(name);
  write_aside(name, write);
}

void ResultsFolder::publish(const std::string& name, const std::string& text) {
  publish(name, Writer([&](const fs::path& draft) { GrowingFile(draft).append(text); }));
}

void ResultsFolder::publish_editable(const std::string& name, const std::string& text) {
  if (const std::lock_guard lock(list_mutex_); list_) list_->seal(name, text);
  publish(name, text);
}

void ResultsFolder::publish_together(const Ranks& ranks, const std::string& name, const Writer& write) {
  claim(name);
  if (list_) list_->sync();
  const fs::path draft = ranks.first_text(list_ ? draft_of(name) : "");
  list_ ? write_aside(name, write) : write(draft);
  ranks.agree();
}

void ResultsFolder::publish_each(const Ranks& ranks, const std::vector<std::string>& names,
                                 const Writer& write) {
  for (const std::string& name : names) {
    if (!name.empty()) claim(name);
  }
  ranks.agree();
  if (const std::string& mine = names[ranks.rank()]; !mine.empty()) write_aside(mine, write);
  ranks.agree();
}

}  // namespace lbm
