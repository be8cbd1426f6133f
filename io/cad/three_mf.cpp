// 3MF, which is XML in a ZIP archive. Assimp's reader of it drops the unit, the names, and objects that lie
// in other members of the archive.
#include <charconv>
#include <map>
#include <memory>
#include <sstream>

#include <pugixml.hpp>
#include <zip.h>

#include "io/cad/placement.hpp"
#include "io/meshes/cad_module.hpp"

namespace lbm {
namespace {

class Package {
 public:
  struct Member {
    pugi::xml_document document;
    std::map<std::string, pugi::xml_node> objects;
  };

  explicit Package(std::string_view bytes) {
    zip_source_t* source = zip_source_buffer_create(bytes.data(), bytes.size(), 0, nullptr);
    archive_.reset(zip_open_from_source(source, ZIP_RDONLY, nullptr));
    if (archive_) return;
    zip_source_free(source);
    throw InputError("it is cut short, or is not a ZIP archive, as 3MF is");
  }

  const Member& member(const std::string& path) {
    const auto [place, is_new] = members_.try_emplace(path);
    Member& found = place->second;
    if (!is_new) return found;
    const std::string text = unpack(path.substr(path.starts_with('/') ? 1 : 0));
    if (const auto parsed = found.document.load_buffer(text.data(), text.size()); !parsed)
      throw InputError("the XML of its " + path + " is damaged (" + parsed.description() + ")");
    for (const pugi::xml_node object : found.document.child("model").child("resources").children("object"))
      found.objects.emplace(object.attribute("id").value(), object);
    return found;
  }

  std::string path_of_model() {
    for (const pugi::xml_node link : member("/_rels/.rels").document.child("Relationships")) {
      if (std::string_view(link.attribute("Type").value()).ends_with("/3dmodel"))
        return link.attribute("Target").value();
    }
    throw InputError("it holds no 3D model");
  }

 private:
  std::string unpack(const std::string& name) const {
    // The limits are those of a gzipped file.
    constexpr std::size_t harmless_bytes = 50'000'000;
    constexpr std::size_t most_bytes = 8'000'000'000;
    constexpr std::size_t most_ratio = 200;
    const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> file(
        zip_fopen(archive_.get(), name.c_str(), ZIP_FL_NOCASE), zip_fclose);
    zip_stat_t sizes;
    if (!file || zip_stat(archive_.get(), name.c_str(), ZIP_FL_NOCASE, &sizes) != 0)
      throw InputError("its archive has no readable " + name);
    if (sizes.size > std::clamp<std::size_t>(most_ratio * sizes.comp_size, harmless_bytes, most_bytes))
      throw InputError("its " + name + " unpacks to over 8 GB, or over 200 times its size");
    std::string text(sizes.size, '\0');
    // Only a read beyond the end compares the checksum.
    char beyond = 0;
    if (zip_fread(file.get(), text.data(), text.size()) != std::ssize(text) ||
        zip_fread(file.get(), &beyond, 1) != 0)
      throw InputError("its " + name + " is damaged");
    return text;
  }

  std::unique_ptr<zip_t, void (*)(zip_t*)> archive_{nullptr, zip_discard};
  std::map<std::string, Member> members_;
};

template <class Number>
Number number_in(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" +"), text.size()));
  text = text.substr(0, text.find_last_not_of(' ') + 1);
  Number number{};
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc() || end != text.end())
    throw InputError("it has '" + std::string(text.substr(0, 40)) + "' where a number belongs");
  return number;
}

double unit_named(std::string_view name) {
  const std::map<std::string_view, double> units{{"micron", 1e-6}, {"millimeter", 1e-3}, {"centimeter", 1e-2},
                                                 {"inch", 0.0254}, {"foot", 0.3048},     {"meter", 1}};
  if (!units.contains(name)) throw InputError("'" + std::string(name.substr(0, 40)) + "' is no unit of 3MF");
  return units.at(name);
}

Placement placement_of(const pugi::xml_attribute& transform) {
  if (!transform) return {};
  std::istringstream words(transform.value());
  std::vector<double> m;
  for (std::string word; words >> word;) m.push_back(number_in<double>(word));
  if (m.size() != 12) throw InputError("a transform does not have 12 numbers");
  return {{Vec3{m[0], m[1], m[2]}, Vec3{m[3], m[4], m[5]}, Vec3{m[6], m[7], m[8]}}, {m[9], m[10], m[11]}};
}

/// Of an item of the build, or a component. `path` is the member of the archive in which that stands.
void add_instance(Package& package, std::string path, const pugi::xml_node& instance, const Placement& outer,
                  std::vector<std::string> names, int depth, CadModel& model) {
  // That of the production extension, whose prefix each file chooses.
  for (const pugi::xml_attribute attribute : instance.attributes()) {
    if (std::string_view(attribute.name()).ends_with(":path")) path = attribute.value();
  }
  const auto& objects = package.member(path).objects;
  const auto found = objects.find(instance.attribute("objectid").value());
  if (found == objects.end()) throw InputError("it places an object that it does not hold");
  const pugi::xml_node object = found->second;
  const pugi::xml_node mesh = object.child("mesh");
  for (const pugi::xml_node child : mesh) {
    if (std::string_view(child.name()).ends_with(":beamlattice"))
      throw InputError("only triangles are read, and it has a lattice of beams");
  }
  if (!mesh && !object.child("components")) throw InputError("an object has neither a mesh nor components");
  const Placement placement = outer.after(placement_of(instance.attribute("transform")));
  names.emplace_back(object.attribute("name").value());
  CadPiece piece{names};
  for (const pugi::xml_node vertex : mesh.child("vertices").children("vertex")) {
    const auto along = [&](const char* axis) { return number_in<double>(vertex.attribute(axis).value()); };
    piece.vertices.push_back(placement.of_point({along("x"), along("y"), along("z")}));
  }
  for (const pugi::xml_node face : mesh.child("triangles").children("triangle")) {
    const auto corner = [&](const char* key) { return number_in<unsigned>(face.attribute(key).value()); };
    piece.faces.push_back({corner("v1"), corner("v2"), corner("v3")});
  }
  model.add(std::move(piece), depth);
  for (const pugi::xml_node component : object.child("components").children("component"))
    add_instance(package, path, component, placement, names, depth + 1, model);
}

}  // namespace

void lbm_read_3mf(const CadFile& file, CadModel& model) {
  Package package(file.bytes);
  const std::string path = package.path_of_model();
  const pugi::xml_node root = package.member(path).document.child("model");
  model.unit =
      file.options.unit ? *file.options.unit : unit_named(root.attribute("unit").as_string("millimeter"));
  for (const pugi::xml_node item : root.child("build").children("item"))
    add_instance(package, path, item, {}, {}, 0, model);
}

}  // namespace lbm
