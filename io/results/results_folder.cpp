#include "io/results/results_folder.hpp"

#include <algorithm>
#include <fstream>

#include <fmt/core.h>
#include <sys/file.h>
#include <unistd.h>

#include "kernels/errors.hpp"

namespace lbm {
namespace {

namespace fs = std::filesystem;

constexpr const char* list_name = ".lbm-files";
constexpr const char* list_header = "# Files written by lbm, list version 1\n";
constexpr const char* draft_name = ".lbm-draft";

fs::path make_folder(const fs::path& path) {
  std::error_code error;
  fs::create_directories(path, error);
  if (error == std::errc::no_space_on_device) fail_to_write(path);
  if (error || access(path.c_str(), W_OK) != 0) {
    throw InputError(fmt::format("Cannot write results to {}: {}. Name another folder with --output.",
                                 path.string(),
                                 error ? error.message() : std::generic_category().message(errno)));
  }
  return fs::canonical(path);
}

/// The listed files that still exist, and lie inside the folder.
std::set<std::string> listed_files(const fs::path& folder) {
  std::set<std::string> names;
  std::ifstream list(folder / list_name);
  for (std::string name; std::getline(list, name);) {
    const fs::path path(name);
    const bool stays_inside = path.is_relative() && std::count(path.begin(), path.end(), "..") == 0;
    if (stays_inside && fs::is_regular_file(folder / path)) names.insert(name);
  }
  return names;
}

/// A line of the list that vouches for a file's content, by its FNV-1a hash.
std::string seal(const std::string& name, const std::string& text) {
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const unsigned char byte : text) hash = (hash ^ byte) * 0x100000001b3;
  return fmt::format("{}\t{:016x}", name, hash);
}

void check_unedited(const fs::path& folder) {
  std::ifstream list(folder / list_name);
  for (std::string line; std::getline(list, line);) {
    const std::string name = line.substr(0, line.find('\t'));
    std::ifstream file(folder / name, std::ios::binary);
    if (name == line || !file || line == seal(name, {std::istreambuf_iterator(file), {}})) continue;
    throw InputError(
        fmt::format("{} has been edited, and --overwrite would lose that. Move it elsewhere, or leave out "
                    "--overwrite.",
                    (folder / name).string()));
  }
}

[[noreturn]] void refuse_to_replace(const fs::path& file) {
  throw InputError(
      fmt::format("{} is in the way of the results, and lbm did not write it. Move it, or name another "
                  "folder with --output.",
                  file.string()));
}

void check_way_is_clear(const fs::path& folder, const std::set<std::string>& own, const fs::path& planned) {
  const fs::path parent = folder / planned.parent_path();
  if (!fs::exists(parent)) return;
  if (!fs::is_directory(parent)) refuse_to_replace(parent);
  for (const fs::directory_entry& entry : fs::directory_iterator(parent)) {
    const std::string name = (planned.parent_path() / entry.path().filename()).string();
    const bool clashes = planned.has_extension() ? name == planned : name.starts_with(planned.string());
    if (clashes && !own.contains(name)) refuse_to_replace(entry.path());
  }
}

/// Looks before the list is created, so that a refusal leaves nothing behind.
GrowingFile open_list(const fs::path& folder, const std::vector<std::string>& planned) {
  const std::set<std::string> own = listed_files(folder);
  for (const std::string& start : planned) check_way_is_clear(folder, own, start);
  return GrowingFile(folder / list_name);
}

}  // namespace

void fail_to_write(const fs::path& path) {
  throw ResourceError(
      fmt::format("Cannot write {}: {}. Free some disk space, or name another folder with --output.",
                  path.string(), std::generic_category().message(errno)));
}

GrowingFile::GrowingFile(fs::path path)
    : path_(std::move(path)), file_(std::fopen(path_.c_str(), "ae"), &std::fclose) {
  if (!file_) fail_to_write(path_);
}

void GrowingFile::append(const std::string& text) {
  if (std::fwrite(text.data(), 1, text.size(), file_.get()) != text.size() || std::fflush(file_.get()) != 0) {
    fail_to_write(path_);
  }
}

int GrowingFile::descriptor() const { return fileno(file_.get()); }

ResultsFolder::ResultsFolder(const fs::path& path, bool overwrite, const std::vector<std::string>& planned)
    : path_(make_folder(path)), list_(open_list(path_, planned)) {
  // The system drops the lock with the process, however that ends. Some cluster file systems have no locks.
  if (flock(list_.descriptor(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    throw InputError(fmt::format(
        "Another run is writing to {}. Wait for it, or name another folder with --output.", path_.string()));
  }
  const std::set<std::string> earlier = listed_files(path_);
  if (overwrite) check_unedited(path_);
  if (!earlier.empty()) clear_away(earlier, overwrite);
  fs::remove(path_ / draft_name);
  fs::resize_file(path_ / list_name, 0);
  list_.append(list_header);
}

void ResultsFolder::clear_away(const std::set<std::string>& earlier, bool overwrite) {
  if (!overwrite) {
    int number = 1;
    while (fs::exists(fs::symlink_status(fmt::format("{}.{}", path_.string(), number)))) ++number;
    moved_aside_ = make_folder(fmt::format("{}.{}", path_.string(), number));
    fs::copy_file(path_ / list_name, moved_aside_ / list_name);
  }
  for (const std::string& name : earlier) {
    if (!overwrite) {
      fs::create_directories((moved_aside_ / name).parent_path());
      std::error_code error;
      fs::rename(path_ / name, moved_aside_ / name, error);
      // The folder may be a mount of its own.
      if (error) fs::copy_file(path_ / name, moved_aside_ / name);
    }
    fs::remove(path_ / name);
    const fs::path parent = (path_ / name).parent_path();
    if (!fs::is_symlink(parent) && fs::is_empty(parent)) fs::remove(parent);
  }
}

fs::path ResultsFolder::claim(const std::string& name) {
  fs::path file = path_ / name;
  if (claimed_.insert(name).second) {
    if (fs::exists(file)) refuse_to_replace(file);
    list_.append(name + "\n");
    fs::create_directories(file.parent_path());
  }
  return file;
}

GrowingFile ResultsFolder::grow(const std::string& name) { return GrowingFile(claim(name)); }

void ResultsFolder::publish(const std::string& name, const std::function<void(const fs::path&)>& write) {
  const fs::path file = claim(name);
  const fs::path draft = path_ / draft_name;
  try {
    write(draft);
  } catch (...) {
    std::error_code ignored;
    fs::remove(draft, ignored);
    throw;
  }
  fs::rename(draft, file);
}

void ResultsFolder::publish(const std::string& name, const std::string& text) {
  publish(name, [&](const fs::path& draft) { GrowingFile(draft).append(text); });
}

void ResultsFolder::publish_editable(const std::string& name, const std::string& text) {
  publish(name, text);
  list_.append(seal(name, text) + "\n");
}

}  // namespace lbm
