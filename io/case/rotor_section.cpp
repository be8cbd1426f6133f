#include <algorithm>
#include <numbers>

#include <fmt/format.h>

#include "io/case/sections.hpp"

namespace lbm {
namespace {

using Column = std::pair<std::string_view, Dimension>;

/// From a list or a CSV file, in the order of the first column.
std::vector<Vec3> read_rows(const Entry& entry, const Triple<Column>& columns) {
  std::vector<Vec3> rows;
  if (entry.names_file()) {
    read_table(entry, {columns[1].first, columns[2].first}, [&](const TextTable& table) {
      rows.resize(table.rows.size());
      for (int n = 0; n < 3; ++n) {
        const auto& [name, dimension] = columns[n];
        // As XFOIL writes it.
        const bool is_alpha = name == "angle" && !table.has(name) && table.has("alpha");
        for (std::size_t row = 0; const double value : table.numbers(is_alpha ? "alpha" : name, dimension))
          rows[row++][n] = value;
      }
    });
  } else {
    for (const Entry& row : entry.items()) {
      const std::vector<Entry> values = row.items();
      rows.push_back({values[0].number(), values[1].number(), values[2].number()});
    }
  }
  std::ranges::sort(rows);
  if (rows.size() < 2) entry.fail("this needs two rows or more.");
  if (std::ranges::adjacent_find(rows, {}, [](const Vec3& row) { return row[0]; }) != rows.end())
    entry.fail(fmt::format("two rows have the same {}. Remove one.", columns[0].first));
  return rows;
}

void read_sections(const Entry& entry, Rotor& rotor) {
  for (const auto& [radius, chord, twist] : read_rows(
           entry,
           {{{"radius", Dimension::length}, {"chord", Dimension::length}, {"twist", Dimension::angle}}})) {
    if (radius < 0 || chord < 0) entry.fail("a radius or a chord is negative. Correct that row.");
    if (std::max(radius, chord) > 1.01 * rotor.tip) {
      entry.fail(
          fmt::format("a section with a radius of {:.4g} m and a chord of {:.4g} m is too large for the "
                      "zone's radius of {:.4g} m. Give the table its units, or widen the cylinder.",
                      radius, chord, rotor.tip));
    }
    rotor.sections.push_back({radius, chord, twist});
  }
  rotor.root = std::max(rotor.root, rotor.sections.front().radius);
  rotor.tip = rotor.sections.back().radius;
  if (rotor.tip <= rotor.root)
    entry.fail("all sections lie within the zone's `inner_radius`. Give the table its units, or lower that.");
}

void read_polar(const Entry& entry, Rotor& rotor) {
  for (const auto& [angle, lift, drag] :
       read_rows(entry, {{{"angle", Dimension::angle}, {"cl", Dimension::none}, {"cd", Dimension::none}}})) {
    if (std::abs(angle) > 1.0001 * std::numbers::pi)
      entry.fail(
          "its angles must lie between -180 and 180 deg. Take 360 deg off those above, or check their unit.");
    if (drag < 0) entry.fail("a cd is negative. Check the order of the columns: angle, cl, cd.");
    rotor.polar.push_back({angle, lift, drag});
  }
}

}  // namespace

void read_rotor(const Entry& entry, const Part& shape, Zone& zone) {
  if (!shape.axis) entry.fail("a rotor must know its axis. Make the zone's shape a `cylinder`.");
  zone.axis = shape.axis;
  Rotor& rotor = zone.rotor.emplace();
  const Vec3 axis = normalized(shape.axis->to - shape.axis->from);
  Range radii;
  for (const Vec3& vertex : shape.mesh.vertices)
    radii.take_in(length(cross(vertex - shape.axis->from, axis)));
  rotor.tip = radii.highest;
  rotor.root = radii.lowest > 1e-6 * radii.highest && radii.lowest < 0.999 * radii.highest ? radii.lowest : 0;
  if (const auto speed = entry.find("speed")) rotor.speed = speed->profile();
  if (const Entry kind = entry.alternative(); kind.key() == "thrust") {
    entry.allow_only({"thrust", "torque", "speed"});
    rotor.thrust = kind.profile();
    rotor.torque = entry.at("torque", "0").profile();
    return;
  }
  entry.allow_only({"sections", "polar", "blades", "speed"});
  for (const char* key : {"speed", "blades", "polar"}) {
    if (!entry.find(key))
      entry.fail(
          fmt::format("blades with `sections` also need `{}`. Add it, or give a `thrust` alone.", key));
  }
  rotor.blades = static_cast<int>(entry.at("blades").integer());
  read_sections(entry.at("sections"), rotor);
  read_polar(entry.at("polar"), rotor);
}

}  // namespace lbm
