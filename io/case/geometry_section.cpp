#include <bit>

#include <fmt/format.h>

#include "io/case/sections.hpp"
#include "io/meshes/mesh_formats.hpp"
#include "io/text/checksum.hpp"
#include "solver/surfaces/shapes.hpp"

namespace lbm {
namespace {

Mesh read_sphere(const Entry& entry, double tolerance) {
  const Vec3 centre = entry.at("center").vector();
  return sphere_mesh(centre, entry.at("radius").number(), tolerance);
}

Line read_axis(const Entry& cylinder) { return {cylinder.at("from").vector(), cylinder.at("to").vector()}; }

Mesh read_cylinder(const Entry& entry, double tolerance) {
  const auto [from, to] = read_axis(entry);
  if (length(to - from) == 0)
    entry.at("to").fail("this must differ from `from`: the two give the cylinder's axis.");
  const double radius = entry.at("radius").number();
  const double inner_radius = entry.at("inner_radius").number();
  if (inner_radius >= radius) entry.at("inner_radius").fail("this must be less than `radius`.");
  return cylinder_mesh(from, to, radius, inner_radius, tolerance);
}

std::optional<double> read_unit(const Entry& entry) {
  if (entry.is("auto")) return std::nullopt;
  const std::optional<Unit> unit = find_unit(entry.text(), Dimension::length);
  if (!unit)
    entry.fail(fmt::format("'{}' is not the unit of {}.", entry.text(), describe(Dimension::length)));
  return unit->factor;
}

/// Returns the unit of the mesh in metres. `tolerance` is in metres too.
double read_file(const Entry& shape, double tolerance, Mesh& mesh) {
  MeshOptions options{.tolerance = tolerance};
  if (const auto unit = shape.find("unit")) shape.attempt([&] { options.unit = read_unit(*unit); });
  const Entry entry = shape.at("file");
  const std::filesystem::path file = entry.file();
  std::optional<double> unit;
  try {
    MeshFile model = read_mesh(file, options);
    mesh = std::move(model.mesh);
    unit = model.unit;
  } catch (const InputError& error) {
    entry.fail(error.what());
  }
  entry.means(fmt::format(
      "{:016x}", checksum_of_bytes<Vec3>(mesh.vertices) + checksum_of_bytes<Triple<int>>(mesh.faces) +
                     checksum_of_bytes<int>(mesh.solids) + std::bit_cast<std::uint64_t>(unit.value_or(0))));
  // The saved case says which holds.
  shape.at("unit", unit ? "auto" : "m");
  return unit.value_or(options.unit.value_or(1));
}

Vec3 read_scale(const Entry& entry) {
  const Vec3 factors = entry.vector();
  if (std::count(factors.begin(), factors.end(), 0.0) > 0)
    entry.fail("a factor of zero leaves nothing. Give another.");
  return factors;
}

void apply_rotation(const Entry& entry, Mesh& mesh) {
  const Vec3 axis = entry.at("axis").direction();
  const double angle = entry.at("angle").number();
  mesh.rotate(axis, angle, entry.at("about").vector());
}

/// Zero, unless its corners look as if they had been floats. Whole numbers may be exact.
double rounding_of(const Mesh& mesh) {
  double largest = 0;
  bool is_whole = true;
  for (const Vec3& vertex : mesh.vertices) {
    for (const double value : vertex) {
      if (static_cast<float>(value) != value) return 0;
      largest = std::max(largest, std::abs(value));
      is_whole = is_whole && value == std::round(value);
    }
  }
  return is_whole ? 0 : std::ldexp(1.0, std::ilogb(largest) - 23);
}

PartReport read_report(const Entry& entry) {
  PartReport report{.moment_centre = entry.at("center").vector()};
  if (const auto scales = entry.find("coefficients")) {
    Coefficients coefficients{scales->at("speed").number(), scales->at("area").number()};
    if (const auto length = scales->find("length")) coefficients.length = length->number();
    report.coefficients = coefficients;
  }
  return report;
}

}  // namespace

Bounds read_bounds(const Entry& entry) {
  const Bounds box{entry.at("min").vector(), entry.at("max").vector()};
  const Vec3 size = box.size();
  if (*std::min_element(size.begin(), size.end()) < 0 || std::count(size.begin(), size.end(), 0.0) > 1) {
    entry.at("max").fail("this must lie beyond `min` on every axis; for a sheet, level with it on just one.");
  }
  return box;
}

Rotation read_rotation(const Entry& entry) {
  const Vec3 centre = entry.at("center").vector();
  return {centre, entry.at("axis").direction(), entry.at("speed").profile()};
}

Part read_shape(const Entry& entry, const Domain& domain) {
  const Entry shape = entry.alternative();
  Part part{.name = entry.key(), .from_file = shape.key() == "file"};
  if (const auto unit = entry.find("unit"); unit && !part.from_file) {
    unit->fail("only a `file` takes this. Write the unit after each length, as in `radius: 5 cm`.");
  }
  Vec3 scale = read_scale(entry.at("scale"));
  const double largest_scale = std::max({std::abs(scale[0]), std::abs(scale[1]), std::abs(scale[2])});
  // Curved shapes become triangles that are true to a thousandth of the finest cell.
  const double tolerance = 1e-3 * std::ldexp(domain.cell_size, -domain.level_of_detail) / largest_scale;
  if (shape.key() == "box") part.mesh = box_mesh(read_bounds(shape));
  if (shape.key() == "sphere") part.mesh = read_sphere(shape, tolerance);
  if (shape.key() == "cylinder") part.mesh = read_cylinder(shape, tolerance);
  if (part.from_file) {
    // A STEP file has many faces, which are slow to tessellate, so they are true to a hundredth.
    const double unit = read_file(entry, 10 * tolerance, part.mesh);
    scale = unit * scale;
    part.rounding = rounding_of(part.mesh) * unit * largest_scale;
  }

  const auto place = [&](Mesh& mesh) {
    mesh.scale(scale);
    if (const auto rotation = entry.find("rotate")) apply_rotation(*rotation, mesh);
    mesh.translate(entry.at("translate").vector());
  };
  place(part.mesh);
  if (shape.key() == "cylinder") {
    Mesh ends{{read_axis(shape).from, read_axis(shape).to}};
    place(ends);
    part.axis = {ends.vertices[0], ends.vertices[1]};
  }
  // Farther out, a double no longer places a surface within a cell.
  constexpr double most_cells = 1e10;
  for (const Vec3& vertex : part.mesh.vertices) {
    if (length(domain.lattice().to_lattice(vertex)) < most_cells) continue;
    entry.fail("this part reaches more than 1e10 cells from the domain. Check its size, `unit` and `scale`.");
  }
  return part;
}

void read_geometry(const Entry& section, Case& result) {
  if (std::ssize(section.members()) > most_patches - face_count) {
    section.fail(
        fmt::format("there can be at most {} parts. Join some in one file.", most_patches - face_count));
  }
  section.for_each_member([&](const Entry& entry) {
    Part& part = result.setup.parts.emplace_back(read_shape(entry, result.setup.domain));
    if (part.from_file || entry.find("holes")) part.holes = static_cast<Holes>(entry.at("holes").choice());
    if (const auto spin = entry.find("spin")) part.spin = read_rotation(*spin);
    result.outputs.parts.push_back(read_report(entry));
    read_part_heat(entry, result.setup, part);
  });
}

}  // namespace lbm
