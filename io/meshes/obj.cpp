#include "io/meshes/mesh_builder.hpp"
#include "io/meshes/mesh_formats.hpp"
#include "io/text/scanner.hpp"

namespace lbm {
namespace {

/// A backslash at the end of a line carries a statement on, except in a comment, where it may end a path.
/// The result may lie in `joined`.
std::string_view next_statement(Scanner& file, std::string& joined) {
  const auto goes_on = [](std::string_view line) {
    return line.ends_with('\\') && line.find('#') == std::string_view::npos;
  };
  std::string_view line = trimmed(file.rest_of_line());
  // A material's name may end in a backslash, as the path of a folder does.
  const std::string_view keyword = Scanner(line).word();
  const bool is_named = keyword == "usemtl" || keyword == "mtllib";
  if (!goes_on(line) || (is_named && !line.ends_with(" \\"))) return line;
  joined.clear();
  while (goes_on(line)) {
    joined.append(trimmed(line.substr(0, line.size() - 1))).push_back(' ');
    for (line = {}; line.empty() && !file.is_at_end();) line = trimmed(file.rest_of_line());
  }
  return joined.append(line);
}

/// They count from 1, or backwards from the last vertex so far.
void read_corners(Scanner numbers, const Scanner& file, Index vertex_count, std::vector<Index>& corners) {
  corners.clear();
  for (std::string_view word; !(word = numbers.word()).empty();) {
    const double number = file.number(word.substr(0, word.find('/')));
    if (number != std::trunc(number) || std::abs(number) > 1e9)
      file.fail(excerpt(word) + " is not the number of a corner");
    corners.push_back(static_cast<Index>(number) + (number < 0 ? vertex_count : -1));
  }
  if (corners.size() < 3) file.fail("a face has fewer than three corners, so it may be cut short");
}

/// Each word names a group. So do all together, as exporters write names with blanks here.
std::vector<std::string> names_in_group(const std::string& object, std::string_view groups) {
  std::vector<std::string> names{object, std::string(groups)};
  // A group that repeats its object's name is that object.
  if (groups == object) return names;
  Scanner words(groups.substr(0, groups.find(" #")));
  for (std::string_view word; !(word = words.word()).empty();) {
    if (word != groups) names.emplace_back(word);
  }
  return names;
}

/// Points, lines and curves have no area, so nothing is lost with them.
void refuse_other_surfaces(std::string_view keyword, const Scanner& file) {
  if (keyword == "surf" || keyword == "bsp" || keyword == "bzp" || keyword == "cdp")
    file.fail("only polygons are read, and it has a free-form (NURBS) surface, " + excerpt(keyword));
  if (keyword == "call") file.fail("only this file is read, and it takes in another with 'call'");
}

}  // namespace

Mesh parse_obj(std::string_view bytes) {
  constexpr std::size_t longest_name = 1000;
  Scanner file(bytes);
  MeshBuilder builder;
  std::string object;
  std::string joined;
  std::vector<Index> corners;
  while (!file.is_at_end()) {
    Scanner statement(next_statement(file, joined));
    const std::string keyword = lower_case(statement.word());
    const std::string_view rest = trimmed(statement.rest());
    Scanner numbers(rest.substr(0, rest.find('#')));
    if (keyword == "v") {
      Vec3 vertex;
      for (double& coordinate : vertex) coordinate = file.number(numbers.word());
      builder.add_vertex(vertex);
    } else if (keyword == "f" || keyword == "fo") {
      read_corners(numbers, file, builder.vertex_count(), corners);
      builder.add_polygon(corners);
    } else if (keyword == "o") {
      object = rest.substr(0, longest_name);
      builder.name_solid({object, object});
    } else if (keyword == "g") {
      builder.name_solid(names_in_group(object, rest.substr(0, longest_name)));
    } else {
      refuse_other_surfaces(keyword, file);
    }
  }
  return builder.finish();
}

}  // namespace lbm
