#include "io/results/results_folder.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include "io/results/moves.hpp"
#include "kernels/base/errors.hpp"

namespace lbm {
namespace {

namespace fs = std::filesystem;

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

void copy_writable(const fs::path& from, const fs::path& to) {
  std::error_code error;
  if (!fs::copy_file(from, to, error)) {
    errno = error.value();
    fail_to_write(from);
  }
  // Some shares have no permissions.
  fs::permissions(to, fs::perms::owner_write, fs::perm_options::add, error);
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

std::vector<std::string> ResultsFolder::files(const std::string& prefix) const {
  const std::lock_guard lock(list_mutex_);
  return list_ ? list_->files(prefix) : std::vector<std::string>{};
}

bool ResultsFolder::has(const std::string& name) const {
  const std::lock_guard lock(list_mutex_);
  return list_ && list_->has(name);
}

bool ResultsFolder::is_edited(const std::string& name) const {
  const std::lock_guard lock(list_mutex_);
  return list_ && list_->is_edited(name);
}

void ResultsFolder::check_replaceable(const std::vector<std::string>& names,
                                      const std::string& option) const {
  for (const std::string& name : names) {
    if (!is_edited(name)) continue;
    throw InputError(
        fmt::format("{0} has been edited, and {1} would lose that. Move it elsewhere, or leave out {1}.",
                    (path_ / name).string(), option));
  }
  check_writable(names);
}

void ResultsFolder::check_writable(const std::vector<std::string>& names) const {
  if (!list_) return;
  for (const std::string& name : names) {
    fs::path folder = (path_ / name).parent_path();
    while (!fs::exists(folder)) folder = folder.parent_path();
    if (access(folder.c_str(), W_OK | X_OK) == 0) continue;
    const std::string reason = std::generic_category().message(errno);
    throw InputError(
        fmt::format("Cannot write results to {}: {}. Make it writable, or name another folder with --output.",
                    folder.string(), reason));
  }
}

void ResultsFolder::remove_earlier() {
  if (!list_) return;
  // Renaming can be undone, and fails wherever removing would.
  std::vector<Move> moves;
  for (const std::string& name : files()) moves.push_back({path_ / name, draft_of(name)});
  move_all(moves, path_);
  for (const Move& move : moves) fs::remove(move.to);
  list_->clear();
}

fs::path ResultsFolder::move_earlier_aside() {
  const std::vector<std::string> earlier = files();
  if (earlier.empty()) {
    remove_earlier();
    return {};
  }
  check_writable(earlier);
  int number = 1;
  while (fs::exists(fs::symlink_status(fmt::format("{}.{}", path_.string(), number)))) ++number;
  fs::path aside = make_folder(fmt::format("{}.{}", path_.string(), number));
  std::vector<Move> moves;
  for (const std::string& name : earlier) moves.push_back({path_ / name, aside / name});
  try {
    GrowingFile(aside / FileList::name).append(list_->text());
    fs::last_write_time(aside / FileList::name, fs::last_write_time(path_ / FileList::name));
    move_all(moves, path_);
  } catch (const std::exception&) {
    fs::remove(aside / FileList::name);
    for (const Move& move : moves) remove_empty_folders(move.to, aside.parent_path());
    throw;
  }
  list_->clear();
  return aside;
}

void ResultsFolder::remove(const std::string& name) {
  const std::lock_guard lock(list_mutex_);
  if (!list_ || !list_->has(name)) return;
  if (list_->is_edited(name)) return set_aside(name);
  fs::remove(path_ / name);
  remove_empty_folders(path_ / name, path_);
}

void ResultsFolder::set_aside(const std::string& name) const {
  const fs::path file = path_ / name;
  fs::path kept = file.parent_path() / ("kept_" + file.filename().string());
  for (int number = 2; fs::exists(fs::symlink_status(kept)); ++number)
    kept.replace_filename(fmt::format("kept_{}_{}", number, file.filename().string()));
  fs::rename(file, kept);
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

void ResultsFolder::claim(const std::string& name) {
  if (!list_) return;
  const std::lock_guard lock(list_mutex_);
  if (list_->is_edited(name)) set_aside(name);
  list_->add(name);
  // The old content must still count as lbm's if a kill comes between the new seal and the new content.
  if (list_->has(name) && !list_->is_sealed(name)) list_->seal(name, Seal::of_whole(path_ / name));
  fs::create_directories((path_ / name).parent_path());
  fs::remove(draft_of(name));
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
void ResultsFolder::write_aside(const std::string& name, const Writer& write, const Writer& on_whole) const {
  const fs::path draft = draft_of(name);
  try {
    write(draft);
    sync_to_disk(draft);
    on_whole(draft);
    fs::rename(draft, path_ / name);
  } catch (...) {
    std::error_code ignored;
    fs::remove(draft, ignored);
    throw;
  }
  sync_to_disk((path_ / name).parent_path());
}

void ResultsFolder::write_sealed(const std::string& name, const Writer& write) {
  write_aside(name, write, [&](const fs::path& draft) {
    const Seal seal = Seal::of_whole(draft);
    const std::lock_guard lock(list_mutex_);
    list_->seal(name, seal);
    // After a loss of power, an older seal alone would make the file look edited.
    if (list_->has(name)) list_->sync();
  });
}

GrowingResult ResultsFolder::grow(const std::string& name) {
  if (!list_) return {};
  const fs::path file = path_ / name;
  // Appending loses nothing of an edited file, but a new seal would hide the edit.
  const bool stays_edited = is_edited(name);
  if (!stays_edited) claim(name);
  if (fs::exists(file) && !may_change_in_place(file))
    write_aside(
        name, [&](const fs::path& draft) { copy_writable(file, draft); }, [](const fs::path&) {});
  return {file, [this, name, stays_edited](const std::optional<Seal>& seal) {
            const std::lock_guard lock(list_mutex_);
            // No content fits the seal of an empty file, once there is some.
            if (stays_edited) return list_->is_sealed(name) ? void() : list_->seal(name, {});
            if (seal) return list_->seal(name, *seal);
            list_->let_grow(name);
            list_->sync();
          }};
}

void ResultsFolder::shorten(const std::string& name, std::uintmax_t bytes) {
  publish(name, Writer([&](const fs::path& draft) {
            copy_writable(path_ / name, draft);
            fs::resize_file(draft, bytes);
          }));
}

void ResultsFolder::publish(const std::string& name, const Writer& write) {
  if (!list_) return;
  claim(name);
  write_sealed(name, write);
}

void ResultsFolder::publish(const std::string& name, const std::string& text) {
  publish(name, Writer([&](const fs::path& draft) { GrowingFile(draft).append(text); }));
}

void ResultsFolder::publish_together(const Ranks& ranks, const std::string& name, const Writer& write) {
  claim(name);
  if (list_) list_->sync();
  const fs::path draft = ranks.first_text(list_ ? draft_of(name) : "");
  list_ ? write_sealed(name, write) : write(draft);
  ranks.agree();
}

void ResultsFolder::publish_each(const Ranks& ranks, const std::vector<std::string>& names,
                                 const Writer& write) {
  for (const std::string& name : names) {
    if (!name.empty()) claim(name);
  }
  ranks.agree();
  Seal own;
  if (const std::string& mine = names[ranks.rank()]; !mine.empty())
    write_aside(mine, write, [&](const fs::path& draft) { own = Seal::of_whole(draft); });
  const std::vector<Seal> seals = ranks.each(own);
  const std::lock_guard lock(list_mutex_);
  for (std::size_t rank = 0; list_ && rank < names.size(); ++rank) {
    if (!names[rank].empty()) list_->seal(names[rank], seals[rank]);
  }
}

}  // namespace lbm
