#include <cstring>

#include <fmt/format.h>

#include "io/meshes/mesh_builder.hpp"
#include "io/meshes/mesh_formats.hpp"
#include "io/text/scanner.hpp"
#include "kernels/base/errors.hpp"

namespace lbm {
namespace {

constexpr std::size_t header_bytes = 84;
constexpr std::size_t triangle_bytes = 50;

std::size_t announced_triangles(std::string_view bytes) {
  std::uint32_t count = 0;
  if (bytes.size() >= header_bytes) std::memcpy(&count, &bytes[header_bytes - sizeof count], sizeof count);
  return count;
}

/// Many binary files begin with "solid" too. But the highest byte of their count is no character of a text.
bool is_text(std::string_view bytes) {
  const bool counts_like_binary =
      bytes.size() >= header_bytes && static_cast<unsigned char>(bytes[header_bytes - 1]) < '\t';
  return !counts_like_binary && lower_case(Scanner(bytes).word().substr(0, 5)) == "solid";
}

Mesh parse_binary(std::string_view bytes) {
  if (bytes.size() < header_bytes)
    throw InputError(fmt::format("it has only {} bytes, too few for a triangle", bytes.size()));
  const std::size_t count = announced_triangles(bytes);
  const std::size_t present = (bytes.size() - header_bytes) / triangle_bytes;
  if (count > most_triangles) throw InputError("it is not STL, or has more than 100 million triangles");
  if (present != count) {
    throw InputError(fmt::format("it is {}: it announces {} triangles and holds {}",
                                 present < count ? "cut short" : "damaged", count, present));
  }
  MeshBuilder builder;
  for (std::size_t i = 0; i < count; ++i) {
    // The normal comes first, and is not needed.
    std::array<Triple<float>, 4> vectors{};
    std::memcpy(&vectors, &bytes[header_bytes + i * triangle_bytes], sizeof vectors);
    Triple<Index> corners{};
    for (int n = 0; n < 3; ++n)
      corners[n] = builder.add_vertex({vectors[n + 1][0], vectors[n + 1][1], vectors[n + 1][2]});
    builder.add_polygon(corners);
  }
  return builder.finish();
}

std::string solid_name(std::string_view line) {
  line = trimmed(line);
  const bool is_quoted = line.size() >= 2 && line.front() == '"' && line.back() == '"';
  return std::string(is_quoted ? line.substr(1, line.size() - 2) : line);
}

Mesh parse_text(std::string_view bytes) {
  Scanner scanner(bytes);
  MeshBuilder builder;
  std::vector<Index> corners;
  bool is_in_solid = false;
  for (std::string word; !(word = lower_case(scanner.word())).empty();) {
    if (word == "vertex") {
      Vec3 vertex;
      for (double& coordinate : vertex) coordinate = scanner.number(scanner.word());
      corners.push_back(builder.add_vertex(vertex));
    } else if (word == "endloop") {
      builder.add_polygon(corners);
      corners.clear();
    } else if (word == "normal") {
      // Exporters write "nan" here for a triangle with no area.
      for (int axis = 0; axis < 3; ++axis) scanner.word_in_line();
    } else if (word == "solid" || word == "endsolid") {
      is_in_solid = word == "solid";
      const std::string name = solid_name(scanner.rest_of_line());
      if (is_in_solid) builder.name_solid({name});
    } else if (word == "color") {
      scanner.rest_of_line();
    } else if (word != "facet" && word != "outer" && word != "loop" && word != "endfacet") {
      scanner.fail(scanner.is_at_end() ? "it is cut short" : excerpt(word) + " is no word of STL");
    }
  }
  if (is_in_solid || !corners.empty()) scanner.fail("it is cut short, as `endsolid` is missing");
  return builder.finish();
}

}  // namespace

Mesh parse_stl(std::string_view bytes) { return is_text(bytes) ? parse_text(bytes) : parse_binary(bytes); }

}  // namespace lbm
