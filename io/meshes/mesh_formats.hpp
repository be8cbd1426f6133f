// The parsers keep doubles, which map coordinates need, and the names of solids. Each throws an InputError
// that says what is wrong with the bytes.
#pragma once

#include <filesystem>
#include <string_view>

#include "solver/surfaces/mesh.hpp"

namespace lbm {

inline constexpr Index most_triangles = 100'000'000;

Mesh parse_stl(std::string_view bytes);
Mesh parse_obj(std::string_view bytes);
Mesh parse_ply(std::string_view bytes);

/// By the file's ending, which `.gz` may follow. Its errors also name the file and the remedy.
Mesh read_mesh(const std::filesystem::path& file);

}  // namespace lbm
