#include "io/results/file_list.hpp"

#include <algorithm>
#include <fstream>

#include <fmt/core.h>
#include <sys/file.h>

#include "io/checksum.hpp"
#include "kernels/errors.hpp"

namespace lbm {
namespace {

namespace fs = std::filesystem;

std::set<std::string> lines_of(const fs::path& file) {
  std::set<std::string> lines;
  std::ifstream stream(file);
  for (std::string line; std::getline(stream, line);) lines.insert(line);
  return lines;
}

std::string seal_of(const std::string& name, const std::string& text) {
  return fmt::format("{}\t{:016x}", name, checksum_of_text(text));
}

[[noreturn]] void refuse_to_replace(const fs::path& file, const std::string& option) {
  throw InputError(
      fmt::format("{} is in the way of the results, and lbm did not write it. Move it, or name another "
                  "folder with {}.",
                  file.string(), option));
}

void check_way_is_clear(const fs::path& folder, const fs::path& planned, const std::string& option) {
  const fs::path parent = folder / planned.parent_path();
  if (!fs::exists(parent)) return;
  if (!fs::is_directory(parent)) refuse_to_replace(parent, option);
  // A run that is writing lists each file before it appears, so the folder is read before the list.
  const std::vector<fs::directory_entry> entries(fs::directory_iterator(parent), {});
  const std::set<std::string> own = lines_of(folder / FileList::name);
  for (const fs::directory_entry& entry : entries) {
    const std::string name = (planned.parent_path() / entry.path().filename()).string();
    const bool clashes = planned.has_extension()
                             ? name == planned
                             : name.starts_with(planned.string()) && !entry.is_directory();
    if (clashes && !own.contains(name)) refuse_to_replace(entry.path(), option);
  }
}

}  // namespace

FileList::FileList(fs::path folder, const std::vector<std::string>& planned, std::string option)
    : folder_(std::move(folder)), option_(std::move(option)) {
  // Before the list is created, so that a refusal leaves nothing behind.
  for (const std::string& start : planned) check_way_is_clear(folder_, start, option_);
  list_ = GrowingFile(folder_ / name);
  // The system drops the lock with the process, however that ends. Some cluster file systems have no locks.
  if (flock(list_.descriptor(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    throw InputError(fmt::format("Another run is writing to {}. Wait for it, or name another folder with {}.",
                                 folder_.string(), option_));
  }
  added_ = files();
}

std::set<std::string> FileList::files() const {
  std::set<std::string> names = lines_of(folder_ / name);
  std::erase_if(names, [&](const fs::path& path) {
    return !path.is_relative() || std::count(path.begin(), path.end(), "..") > 0 ||
           !fs::is_regular_file(folder_ / path);
  });
  return names;
}

std::set<std::string> FileList::edited_files() const {
  const std::set<std::string> lines = lines_of(folder_ / name);
  std::set<std::string> edited;
  for (const std::string& line : lines) {
    const std::string sealed = line.substr(0, line.find('\t'));
    if (sealed == line) continue;
    std::ifstream file(folder_ / sealed, std::ios::binary);
    if (file && !lines.contains(seal_of(sealed, {std::istreambuf_iterator(file), {}}))) edited.insert(sealed);
  }
  return edited;
}

void FileList::add(const std::string& file) {
  if (added_.contains(file)) return;
  if (fs::exists(folder_ / file)) refuse_to_replace(folder_ / file, option_);
  append(file);
  added_.insert(file);
}

void FileList::seal(const std::string& file, const std::string& text) { append(seal_of(file, text)); }

void FileList::append(const std::string& line) {
  // A full disk may have left half a line, and the break ends it.
  if (!has_appended_)
    list_.append(fs::is_empty(folder_ / name) ? "# Files written by lbm, list version 1\n" : "\n");
  has_appended_ = true;
  list_.append(line + "\n");
}

void FileList::clear() {
  fs::resize_file(folder_ / name, 0);
  added_.clear();
  has_appended_ = false;
}

}  // namespace lbm
