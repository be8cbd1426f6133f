#include <fmt/core.h>

#include "io/case/sections.hpp"
#include "io/scanner.hpp"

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

void take_points(const TextTable& table, const Setup& setup, Probe& probe) {
  std::vector<std::string> own_columns{"velocity_x", "velocity_y", "velocity_z", "speed", "pressure"};
  for (const Scalar& scalar : setup.scalars) own_columns.push_back(lower_case(scalar.name));
  const Triple<std::vector<double>> places{table.numbers("x", Dimension::length),
                                           table.numbers("y", Dimension::length),
                                           table.numbers("z", Dimension::length)};
  if (std::ssize(table.rows) > most_probe_points) throw InputError("it has more than a million rows");
  for (std::size_t row = 0; row < table.rows.size(); ++row)
    probe.points.push_back({places[0][row], places[1][row], places[2][row]});
  probe.copied.rows.resize(table.rows.size());
  for (std::size_t column = 0; column < table.names.size(); ++column) {
    const std::string name = lower_case(table.names[column]);
    if (table.is_named(column, "x") || table.is_named(column, "y") || table.is_named(column, "z")) continue;
    const auto is_named = [&](const std::string& own) {
      return name == own || name == fmt::format("mean_{}", own) || name == fmt::format("rms_{}", own);
    };
    // A measured `pressure` must not pass for the computed one.
    probe.copied.names.push_back(
        (std::any_of(own_columns.begin(), own_columns.end(), is_named) ? "given_" : "") +
        table.names[column]);
    for (std::size_t row = 0; row < table.rows.size(); ++row)
      probe.copied.rows[row].push_back(table.rows[row][column]);
  }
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
      probe.shape = read_shape(entry, domain).mesh;
    }
    probe.has_file = place.key() == "line" || place.key() == "points";
    if (!probe.shape) entry.allow_only({place.key()});
  });
}

}  // namespace lbm
