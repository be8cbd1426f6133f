#include "io/results/moves.hpp"

#include <fmt/format.h>

#include "io/files/disk.hpp"
#include "kernels/base/errors.hpp"

namespace lbm {
namespace {

namespace fs = std::filesystem;

std::error_code move_file(const fs::path& from, const fs::path& to) {
  std::error_code error;
  fs::create_directories(to.parent_path(), error);
  if (!error) fs::rename(from, to, error);
  if (error != std::errc::cross_device_link) return error;
  if (fs::copy_file(from, to, error)) {
    sync_to_disk(to);
    fs::remove(from, error);
  }
  std::error_code ignored;
  if (error) fs::remove(to, ignored);
  return error;
}

}  // namespace

void move_all(const std::vector<Move>& moves, const fs::path& top) {
  for (auto move = moves.begin(); move != moves.end(); ++move) {
    const std::error_code error = move_file(move->from, move->to);
    if (!error) continue;
    for (auto done = moves.begin(); done != move; ++done) move_file(done->to, done->from);
    if (error == std::errc::no_space_on_device) {
      errno = ENOSPC;
      fail_to_write(move->to);
    }
    throw InputError(
        fmt::format("Cannot move or remove {}: {}. The earlier results are left as they were. Make it and "
                    "its folder writable, or name another folder with --output.",
                    move->from.string(), error.message()));
  }
  for (const Move& move : moves) remove_empty_folders(move.from, top);
}

void remove_empty_folders(fs::path path, const fs::path& top) {
  std::error_code still_in_use;
  do {
    path = path.parent_path();
  } while (path != top && !fs::is_symlink(path) && fs::remove(path, still_in_use));
}

}  // namespace lbm
