// The readers of io/cad/ lie in a module of their own, because their libraries take longer to load than all
// the rest of lbm. It links nothing of lbm's, and shares only the types here.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "kernels/base/errors.hpp"
#include "solver/base/vec3.hpp"

namespace lbm {

inline constexpr Index most_triangles = 100'000'000;

struct MeshOptions {
  /// In metres: what the file's numbers count in, whatever it says itself.
  std::optional<double> unit;
  /// In metres: how far triangles may lie from a curved face.
  double tolerance = 0;
};

struct CadFile {
  /// Unpacked.
  std::string_view bytes;
  /// The files that it refers to are sought beside this.
  std::filesystem::path path;
  MeshOptions options;
};

/// Triangles that go by the same names, in their place in the assembly, with z up.
struct CadPiece {
  std::vector<std::string> names;
  std::vector<Vec3> vertices;
  std::vector<Triple<Index>> faces;
};

struct CadModel {
  /// Of the vertices, in metres.
  double unit = 1;
  std::vector<CadPiece> pieces;
  Index size = 0;

  /// Instances of instances let a small file ask for any amount of memory, or never end.
  void add(CadPiece piece, int depth) {
    constexpr int deepest = 100;
    constexpr Index cost_of_piece = 20;
    size += cost_of_piece + std::max(std::ssize(piece.faces), std::ssize(piece.vertices) / 3);
    if (depth > deepest) throw InputError("an assembly holds itself, or has over 100 levels");
    if (size > most_triangles) throw InputError("it has more than 100 million triangles");
    if (!piece.faces.empty()) pieces.push_back(std::move(piece));
  }
};

/// Throws an InputError that says what is wrong with the file.
using CadReader = void(const CadFile& file, CadModel& model);

/// The module has those whose libraries the build found.
extern "C" CadReader lbm_read_step, lbm_read_gltf, lbm_read_3mf;

}  // namespace lbm
