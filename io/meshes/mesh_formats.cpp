#include "io/meshes/mesh_formats.hpp"

#include <fmt/format.h>

#include "io/files/input_file.hpp"
#include "io/text/encoding.hpp"
#include "io/text/scanner.hpp"

namespace lbm {

Mesh read_mesh(const std::filesystem::path& file) {
  const bool is_named_gzip = lower_case(file.extension().string()) == ".gz";
  const std::string ending = lower_case((is_named_gzip ? file.stem() : file).extension().string());
  const auto parse = ending == ".stl"   ? parse_stl
                     : ending == ".obj" ? parse_obj
                     : ending == ".ply" ? parse_ply
                                        : nullptr;
  if (parse == nullptr) {
    throw InputError(
        fmt::format("{} is no .stl, .obj or .ply file, plain or gzipped. Export the model as one of those.",
                    file.string()));
  }
  constexpr Index most_megabytes = 8000;
  std::string bytes = read_unpacked(file, most_megabytes, "Export it with fewer triangles.");
  try {
    // In other encodings only the names of solids differ from ASCII, and those are decoded one by one.
    if (begins_as_utf16(bytes)) {
      // A binary file may begin like UTF-16 too, but it has zeros in any encoding.
      if (std::string text = as_utf8(bytes); text.find('\0') == std::string::npos) bytes = std::move(text);
    }
    Mesh mesh = parse(bytes);
    if (mesh.faces.empty()) throw InputError("it holds no triangles");
    return mesh;
  } catch (const InputError& error) {
    throw InputError(fmt::format("cannot read {}: {}. Export it again, as a mesh of triangles.",
                                 file.string(), error.what()));
  }
}

}  // namespace lbm
