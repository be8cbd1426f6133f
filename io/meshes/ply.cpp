#include <algorithm>
#include <bit>

#include <fmt/format.h>

#include "io/meshes/mesh_builder.hpp"
#include "io/meshes/mesh_formats.hpp"
#include "io/text/scanner.hpp"
#include "kernels/base/errors.hpp"

namespace lbm {
namespace {

struct Type {
  std::string_view name, other_name;
  std::size_t bytes;
  /// From its bits, as the lowest of a word.
  double (*value)(std::uint64_t);
};

template <class T, class Bits = T>
constexpr Type type_of(std::string_view name, std::string_view other_name) {
  return {name, other_name, sizeof(T),
          [](std::uint64_t bits) { return static_cast<double>(std::bit_cast<T>(static_cast<Bits>(bits))); }};
}

constexpr std::array types{type_of<std::int8_t>("char", "int8"),
                           type_of<std::uint8_t>("uchar", "uint8"),
                           type_of<std::int16_t>("short", "int16"),
                           type_of<std::uint16_t>("ushort", "uint16"),
                           type_of<std::int32_t>("int", "int32"),
                           type_of<std::uint32_t>("uint", "uint32"),
                           type_of<float, std::uint32_t>("float", "float32"),
                           type_of<double, std::uint64_t>("double", "float64")};

struct Property {
  std::string_view name;
  const Type* type;
  /// Null unless it is a list.
  const Type* count_type;
};

struct Element {
  std::string_view name;
  Index count;
  std::vector<Property> properties;
};

class PlyParser {
 public:
  explicit PlyParser(std::string_view bytes) : scanner_(bytes) {
    if (scanner_.word() != "ply") throw InputError("it does not begin with `ply`");
    for (std::string_view word; (word = scanner_.word()) != "end_header"; scanner_.rest_of_line())
      read_header_line(word);
    scanner_.rest_of_line();
    binary_ = scanner_.rest();
    if (format_ != "ascii" && format_ != "binary_little_endian" && format_ != "binary_big_endian") {
      throw InputError("its format, " + excerpt(format_) + ", is unknown");
    }
  }

  Mesh parse() {
    for (const Element& element : elements_) {
      for (Index i = 0; i < element.count && !element.properties.empty(); ++i) read_item(element);
    }
    return builder_.finish();
  }

 private:
  void read_header_line(std::string_view word) {
    if (word.empty()) scanner_.fail("it is cut short, as `end_header` is missing");
    if (word == "format") format_ = scanner_.word_in_line();
    if (word == "element") {
      const std::string_view name = scanner_.word_in_line();
      elements_.push_back({name, whole(scanner_.number(scanner_.word_in_line())), {}});
      if (name == "tristrips" && elements_.back().count > 0)
        scanner_.fail("it has strips of triangles, and only single faces are read");
    }
    if (word != "property") return;
    if (elements_.empty()) scanner_.fail("a property comes before any element");
    const std::string_view first = scanner_.word_in_line();
    const Type* count_type = first == "list" ? find_type(scanner_.word_in_line()) : nullptr;
    const Type* type = find_type(first == "list" ? scanner_.word_in_line() : first);
    elements_.back().properties.push_back({scanner_.word_in_line(), type, count_type});
  }

  const Type* find_type(std::string_view name) const {
    const auto* found = std::find_if(types.begin(), types.end(), [&](const Type& type) {
      return name == type.name || name == type.other_name;
    });
    if (found == types.end()) scanner_.fail(excerpt(name) + " is no type of PLY");
    return found;
  }

  static Index whole(double number) {
    if (number >= 0 && number <= 3 * most_triangles && number == std::trunc(number))
      return static_cast<Index>(number);
    throw InputError(
        fmt::format("a count or an index is {}, and not a whole number up to 300 million", number));
  }

  /// What is not needed may be anything, as normals often are.
  double next(const Type& type, bool is_needed = true) {
    if (format_ == "ascii") {
      const std::string_view word = scanner_.word();
      return is_needed || word.empty() ? scanner_.number(word) : 0;
    }
    if (binary_.size() < type.bytes) throw InputError("it is cut short");
    std::uint64_t bits = 0;
    for (std::size_t i = 0; i < type.bytes; ++i) {
      bits = bits << 8U |
             static_cast<unsigned char>(binary_[format_ == "binary_big_endian" ? i : type.bytes - 1 - i]);
    }
    binary_.remove_prefix(type.bytes);
    return type.value(bits);
  }

  void read_item(const Element& element) {
    const bool is_vertex = element.name == "vertex";
    Vec3 vertex{NAN, NAN, NAN};
    for (const Property& property : element.properties) {
      if (property.count_type == nullptr) {
        const std::size_t axis =
            is_vertex && property.name.size() == 1 ? std::string_view("xyz").find(property.name) : 3;
        const double value = next(*property.type, axis < 3);
        if (axis < 3) vertex[axis] = value;
        continue;
      }
      const bool is_outline = element.name == "face" && property.name.starts_with("vertex_ind");
      corners_.clear();
      for (Index left = whole(next(*property.count_type)); left > 0; --left) {
        const double value = next(*property.type, is_outline);
        if (is_outline) corners_.push_back(whole(value));
      }
      if (is_outline) builder_.add_polygon(corners_);
    }
    if (is_vertex) builder_.add_vertex(vertex);
  }

  Scanner scanner_;
  std::string_view format_;
  std::string_view binary_;
  std::vector<Element> elements_;
  std::vector<Index> corners_;
  MeshBuilder builder_;
};

}  // namespace

Mesh parse_ply(std::string_view bytes) { return PlyParser(bytes).parse(); }

}  // namespace lbm
