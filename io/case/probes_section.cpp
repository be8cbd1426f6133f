#include <set>

#include "io/case/sections.hpp"
#include "io/text/scanner.hpp"
#include "solver/surfaces/surface.hpp"

namespace lbm {
namespace {

std::vector<Vec3> read_line(const Entry& entry, const Domain& domain) {
  const Vec3 from = read_point_in(domain, entry.at("from"));
  const Vec3 to = read_point_in(domain, entry.at("to"));
  const Index count = entry.at("points").integer();
  std::vector<Vec3> points;
  for (Index i = 0; i < count; ++i) {
    const double share = static_cast<double>(i) / static_cast<double>(count - 1);
    points.push_back({std::lerp(from[0], to[0], share), std::lerp(from[1], to[1], share),
                      std::lerp(from[2], to[2], share)});
  }
  return points;
}

/// Those that a probe's file may have of its own, in lower case.
std::set<std::string> computed_columns(const Setup& setup) {
  std::vector<std::string> fields{"velocity_x", "velocity_y", "velocity_z", "speed", "pressure"};
  for (const Scalar& scalar : setup.scalars) fields.push_back(lower_case(scalar.name));
  std::set<std::string> columns;
  for (const std::string& field : fields) columns.insert({field, "mean_" + field, "rms_" + field});
  return columns;
}

void take_points(const TextTable& table, const Setup& setup, Probe& probe) {
  const std::set<std::string> own_columns = computed_columns(setup);
  const Triple<std::vector<double>> places{table.numbers("x", Dimension::length),
                                           table.numbers("y", Dimension::length),
                                           table.numbers("z", Dimension::length)};
  if (std::ssize(table.rows) > most_probe_points)
    throw InputError("it has more than a million rows. Share them among several probes.");
  for (std::size_t row = 0; row < table.rows.size(); ++row)
    probe.points.push_back({places[0][row], places[1][row], places[2][row]});
  probe.copied.rows.resize(table.rows.size());
  const std::array coordinates{table.columns_named("x").front(), table.columns_named("y").front(),
                               table.columns_named("z").front()};
  for (std::size_t column = 0; column < table.names.size(); ++column) {
    if (std::count(coordinates.begin(), coordinates.end(), column) > 0) continue;
    const std::string heading = table.heading(column);
    // A measured `pressure` must not pass for the computed one.
    probe.copied.names.push_back((own_columns.contains(lower_case(heading)) ? "given_" : "") + heading);
    for (std::size_t row = 0; row < table.rows.size(); ++row)
      probe.copied.rows[row].push_back(table.rows[row][column]);
  }
}

/// A cylinder's first end, moved to its middle.
Section middle_of(Mesh cylinder, const Line& axis) {
  const Vec3 way = axis.to - axis.from;
  const auto is_far = [&](int corner) {
    return dot(cylinder.vertices[corner] - axis.from, way) > dot(way, way) / 2;
  };
  std::erase_if(cylinder.faces, [&](const Triple<int>& face) { return std::ranges::any_of(face, is_far); });
  cylinder.translate(0.5 * way);
  return {std::move(cylinder), normalized(way)};
}

/// Through a sheet, the flow counts towards the positive side of the axis that is nearest to its mean normal.
std::optional<Section> section_of(const Part& shape) {
  if (shape.axis) return middle_of(shape.mesh, *shape.axis);
  if (Surface(shape.mesh, Holes::close).volume() > 0) return std::nullopt;
  Vec3 sum{};
  for (int face = 0; face < std::ssize(shape.mesh.faces); ++face) {
    const Vec3 area = area_vector(shape.mesh.triangle(face));
    sum = sum + (dot(sum, area) < 0 ? -1 : 1) * area;
  }
  return {{shape.mesh, (sum[dominant_axis(sum)] < 0 ? -1 : 1) * normalized(sum)}};
}

}  // namespace

void read_probes(const Entry& section, Case& result) {
  const Domain& domain = result.setup.domain;
  section.for_each_member([&](const Entry& entry) {
    const Entry place = entry.alternative();
    Probe& probe = result.outputs.probes.emplace_back(Probe{.name = entry.key()});
    if (place.key() == "point") {
      probe.points = {read_point_in(domain, place)};
    } else if (place.key() == "line") {
      probe.points = read_line(place, domain);
    } else if (place.key() == "points") {
      read_table(place, {"x", "y", "z"},
                 [&](const TextTable& table) { take_points(table, result.setup, probe); });
    } else {
      const Part shape = read_shape(entry, domain);
      probe.shape = shape.mesh;
      probe.section = section_of(shape);
    }
    probe.has_file = place.key() == "line" || place.key() == "points";
    if (!probe.shape) entry.allow_only({place.key()});
  });
}

}  // namespace lbm
