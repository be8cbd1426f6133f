// The parsers keep doubles, which map coordinates need, and the names of solids. Each throws an InputError
// that says what is wrong with the bytes.
#pragma once

#include <filesystem>
#include <string_view>

#include "io/meshes/cad_module.hpp"
#include "solver/surfaces/mesh.hpp"

namespace lbm {

Mesh parse_stl(std::string_view bytes);
Mesh parse_obj(std::string_view bytes);
Mesh parse_ply(std::string_view bytes);

struct MeshFile {
  Mesh mesh;
  /// Of the mesh, in metres. Nothing for a format that has none.
  std::optional<double> unit;
};

/// By the file's ending, which `.gz` may follow. Its errors also name the file and the remedy.
MeshFile read_mesh(const std::filesystem::path& file, const MeshOptions& options = {});

}  // namespace lbm
