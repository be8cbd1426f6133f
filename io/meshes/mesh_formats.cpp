#include "io/meshes/mesh_formats.hpp"

#include <fmt/format.h>

#include "io/files/input_file.hpp"
#include "io/meshes/cad_formats.hpp"
#include "io/meshes/mesh_builder.hpp"
#include "io/text/encoding.hpp"
#include "io/text/scanner.hpp"

namespace lbm {
namespace {

MeshFile parse_cad(CadReader& read, const CadFile& file) {
  CadModel model;
  read(file, model);
  MeshBuilder builder;
  for (CadPiece& piece : model.pieces) {
    std::vector<std::string> names;
    for (const std::string& name : piece.names) {
      if (!trimmed(name).empty()) names.emplace_back(trimmed(name));
    }
    builder.name_solid(names);
    const Index first = builder.vertex_count();
    for (const Vec3& vertex : piece.vertices) builder.add_vertex(vertex);
    for (Triple<Index> face : piece.faces) {
      for (Index& corner : face) {
        if (corner >= std::ssize(piece.vertices))
          throw InputError("a triangle names a corner that is missing");
        corner += first;
      }
      builder.add_polygon({face.begin(), face.end()});
    }
    piece = {};
  }
  return {builder.finish(), model.unit};
}

}  // namespace

MeshFile read_mesh(const std::filesystem::path& file, const MeshOptions& options) {
  const bool is_named_gzip = lower_case(file.extension().string()) == ".gz";
  const std::filesystem::path unpacked = is_named_gzip ? file.parent_path() / file.stem() : file;
  const std::string ending = lower_case(unpacked.extension().string());
  const auto parse = ending == ".stl"   ? parse_stl
                     : ending == ".obj" ? parse_obj
                     : ending == ".ply" ? parse_ply
                                        : nullptr;
  const CadFormat* format = find_cad_format(ending);
  if (parse == nullptr && format == nullptr) {
    throw InputError(
        fmt::format("{} is no .stl, .obj, .ply, .step, .stp, .gltf, .glb or .3mf file, plain or gzipped. "
                    "Export the model as one of those.",
                    file.string()));
  }
  constexpr Index most_megabytes = 8000;
  std::string bytes = read_unpacked(file, most_megabytes, "Export it with fewer triangles.");
  CadReader* reader = parse == nullptr ? &load_reader(*format, file) : nullptr;
  try {
    if (ending == ".step" || ending == ".stp" || ending == ".gltf") {
      bytes = as_utf8(bytes);
    } else if (begins_as_utf16(bytes)) {
      // In other encodings only the names of solids differ from ASCII, and those are decoded one by one.
      // A binary file may begin like UTF-16 too, but it has zeros in any encoding.
      if (std::string text = as_utf8(bytes); text.find('\0') == std::string::npos) bytes = std::move(text);
    }
    MeshFile result =
        parse != nullptr ? MeshFile{parse(bytes)} : parse_cad(*reader, {bytes, unpacked, options});
    if (result.mesh.faces.empty()) throw InputError("it holds no triangles");
    return result;
  } catch (const InputError& error) {
    throw InputError(fmt::format("cannot read {}: {}. Export it again, {}.", file.string(), error.what(),
                                 parse != nullptr ? "as a mesh of triangles" : "or as STL"));
  }
}

}  // namespace lbm
