#include "io/results/file_list.hpp"

#include <algorithm>
#include <set>
#include <sstream>
#include <utility>

#include <fmt/format.h>

#include "io/results/own_form.hpp"
#include "kernels/base/errors.hpp"

namespace lbm {
namespace {

namespace fs = std::filesystem;

constexpr const char* list_heading = "# Files written by lbm, list version 2\n";

[[noreturn]] void refuse_to_replace(const fs::path& file, const std::string& option) {
  throw InputError(
      fmt::format("{} is in the way of the results, and lbm did not write it. Move it, or name another "
                  "folder with {}.",
                  file.string(), option));
}

bool lies_inside(const fs::path& path) {
  return path.is_relative() && std::count(path.begin(), path.end(), "..") == 0;
}

/// `planned` are names in the entry's own folder.
bool clashes(const fs::directory_entry& entry, const std::set<std::string>& planned) {
  const std::string name = entry.path().filename();
  for (std::size_t length = 1; length <= name.size(); ++length) {
    const std::string start = name.substr(0, length);
    if (!planned.contains(start)) continue;
    if (fs::path(start).has_extension() ? start == name : !entry.is_directory()) return true;
  }
  return false;
}

}  // namespace

FileList::FileList(fs::path folder, const std::vector<std::string>& planned, std::string option)
    : folder_(std::move(folder)), option_(std::move(option)) {
  // Before the list is created, so that a refusal leaves nothing behind.
  if (!fs::exists(folder_ / name)) check_way_is_clear(planned);
  if (!list_.emplace(folder_ / name, folder_ / draft_prefix).is_held()) {
    throw FolderInUse(
        fmt::format("Another run is writing to {}. Wait for it, or name another folder with {}.",
                    folder_.string(), option_));
  }
  const std::string all = text();
  std::istringstream lines(all);
  // A full disk may have left half a line. It does not count, and the mark keeps it so.
  for (std::string line; std::getline(lines, line) && !lines.eof();) take_in(line);
  lead_ = all.empty() ? list_heading : all.ends_with('\n') ? "" : "#\n";
  check_way_is_clear(planned);
  find_end_of_writing();
}

void FileList::check_way_is_clear(const std::vector<std::string>& planned) const {
  std::map<fs::path, std::set<std::string>> by_folder;
  for (const fs::path path : planned) by_folder[path.parent_path()].insert(path.filename());
  for (const auto& [inner, names] : by_folder) {
    const fs::path parent = folder_ / inner;
    if (!fs::exists(parent)) continue;
    if (!fs::is_directory(parent)) refuse_to_replace(parent, option_);
    for (const fs::directory_entry& entry : fs::directory_iterator(parent)) {
      if (clashes(entry, names) && !contents_.contains(inner / entry.path().filename()))
        refuse_to_replace(entry.path(), option_);
    }
  }
}

/// A copy has new times, but all of them close to those of the list and of the large files.
void FileList::find_end_of_writing() {
  if (!has(cuts_file) || is_sealed(cuts_file)) return;
  fs::file_time_type end = fs::last_write_time(folder_ / name);
  for (const std::string& file : files()) {
    if (!is_text_result(file)) end = std::max(end, fs::last_write_time(folder_ / file));
  }
  end_of_writing_ = end + std::chrono::minutes(1);
}

void FileList::take_in(const std::string& line) {
  const std::size_t tab = line.find('\t');
  const std::string file = line.substr(0, tab);
  if (line.empty() || line.starts_with('#') || line.ends_with('#') || !lies_inside(file)) return;
  Content& content = contents_[file];
  if (tab == std::string::npos) {
    // Version 1 has the seal first.
    std::erase_if(content.seals, [](const Seal& each) { return each.bytes.has_value(); });
    content.is_growing = false;
  } else if (const std::optional<Seal> parsed = Seal::parse(line.substr(tab + 1))) {
    content.seals.push_back(*parsed);
    content.is_growing = false;
  } else {
    content.is_growing = true;
  }
}

std::vector<std::string> FileList::files(const std::string& prefix) const {
  std::vector<std::string> names;
  for (auto entry = contents_.lower_bound(prefix);
       entry != contents_.end() && entry->first.starts_with(prefix); ++entry) {
    if (fs::is_regular_file(folder_ / entry->first)) names.push_back(entry->first);
  }
  return names;
}

bool FileList::has(const std::string& file) const {
  return contents_.contains(file) && fs::is_regular_file(folder_ / file);
}

bool FileList::is_edited(const std::string& file) const {
  if (!has(file)) return false;
  const fs::path path = folder_ / file;
  const Content& content = contents_.at(file);
  const std::vector<Seal>& seals = content.seals;
  if (seals.empty()) {
    return !has_own_form(folder_, file) || (end_of_writing_ && fs::last_write_time(path) > *end_of_writing_);
  }
  if (std::any_of(seals.rbegin(), seals.rend(), [&](const Seal& each) { return each.fits(path); }))
    return false;
  return !(content.is_growing && seals.back().fits_start_of(path) && has_own_form(folder_, file));
}

bool FileList::is_sealed(const std::string& file) const {
  const Content& content = contents_.at(file);
  return !content.seals.empty() && !content.is_growing;
}

void FileList::add(const std::string& file) {
  if (has(file)) return;
  if (fs::exists(folder_ / file)) refuse_to_replace(folder_ / file, option_);
  append(file);
}

void FileList::seal(const std::string& file, const Seal& seal) { append(file + "\t" + seal.text()); }

void FileList::let_grow(const std::string& file) { append(file + "\t+"); }

void FileList::append(const std::string& line) {
  list_->append(std::exchange(lead_, "#\n") + line + "\n");
  lead_.clear();
  take_in(line);
}

void FileList::clear() {
  list_->clear();
  contents_.clear();
  end_of_writing_.reset();
  lead_ = list_heading;
}

}  // namespace lbm
