#include "io/meshes/mesh_builder.hpp"
#include "io/meshes/mesh_formats.hpp"
#include "io/scanner.hpp"

namespace lbm {
namespace {

/// A backslash carries a statement on to the next line, and a comment ends it.
std::string_view next_argument(Scanner& scanner) {
  std::string_view word = scanner.word_in_line();
  while (word == "\\") word = scanner.word();
  return word.starts_with('#') ? std::string_view() : word;
}

/// They count from 1, or backwards from the last vertex so far.
void read_corners(Scanner& scanner, Index vertex_count, std::vector<Index>& corners) {
  corners.clear();
  for (std::string_view word; !(word = next_argument(scanner)).empty();) {
    const double number = scanner.number(word.substr(0, word.find('/')));
    if (number != std::trunc(number) || std::abs(number) > 1e9)
      scanner.fail(excerpt(word) + " is not the number of a corner");
    corners.push_back(static_cast<Index>(number) + (number < 0 ? vertex_count : -1));
  }
  if (corners.size() < 3) scanner.fail("a face has fewer than three corners, so it may be cut short");
}

}  // namespace

Mesh parse_obj(std::string_view bytes) {
  constexpr std::size_t longest_name = 1000;
  Scanner scanner(bytes);
  MeshBuilder builder;
  std::string object;
  std::vector<Index> corners;
  while (!scanner.is_at_end()) {
    const std::string_view word = scanner.word();
    if (word == "v") {
      Vec3 vertex;
      for (double& coordinate : vertex) coordinate = scanner.number(next_argument(scanner));
      builder.add_vertex(vertex);
    } else if (word == "f") {
      read_corners(scanner, builder.vertex_count(), corners);
      builder.add_polygon(corners);
    }
    const std::string_view rest = trimmed(scanner.rest_of_line()).substr(0, longest_name);
    if (word == "o") object = rest;
    if (word == "o" || word == "g") builder.name_solid({object, std::string(rest)});
  }
  return builder.finish();
}

}  // namespace lbm
