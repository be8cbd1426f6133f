#pragma once

#include <filesystem>
#include <vector>

namespace lbm {

struct Move {
  std::filesystem::path from, to;
};

/// Moves all the files, or else none: it then throws an error that names the one that would not go. It makes
/// the folders that they need, and removes those below `top` that they leave empty.
void move_all(const std::vector<Move>& moves, const std::filesystem::path& top);

/// Removes the folders above a path that are empty, up to but without `top`.
void remove_empty_folders(std::filesystem::path path, const std::filesystem::path& top);

}  // namespace lbm
