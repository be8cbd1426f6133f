#include "io/meshes/mesh_formats.hpp"

#include <fmt/core.h>

#include "io/encoding.hpp"
#include "io/input_file.hpp"
#include "io/scanner.hpp"

namespace lbm {

Mesh read_mesh(const std::filesystem::path& file) {
  const std::string ending = lower_case(file.extension().string());
  const auto parse = ending == ".stl"   ? parse_stl
                     : ending == ".obj" ? parse_obj
                     : ending == ".ply" ? parse_ply
                                        : nullptr;
  if (parse == nullptr) {
    throw InputError(
        fmt::format("{} is no .stl, .obj or .ply file. Export the model as one of those.", file.string()));
  }
  constexpr Index most_megabytes = 8000;
  std::string bytes = read_input(file, most_megabytes, "Export it with fewer triangles.");
  // A binary file may begin like UTF-16 too, but it has zeros in any encoding.
  if (bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff")) {
    if (std::string text = as_utf8(bytes); text.find('\0') == std::string::npos) bytes = std::move(text);
  }
  try {
    Mesh mesh = parse(bytes);
    if (mesh.faces.empty()) throw InputError("it holds no triangles");
    return mesh;
  } catch (const InputError& error) {
    throw InputError(fmt::format("cannot read {}: {}. Export it again.", file.string(), error.what()));
  }
}

}  // namespace lbm
