#include <fmt/core.h>

#include "io/case/sections.hpp"

namespace lbm {
namespace {

void refuse_second_owner(const Entry& entry, const Setup& setup,
                         const std::function<bool(const BoundaryCondition&)>& has_it) {
  const BoundaryCondition& boundary = setup.boundaries.back();
  for (const BoundaryCondition& other : setup.boundaries) {
    const bool is_slip = other.type == BoundaryType::slip || boundary.type == BoundaryType::slip;
    // Two sides of a sheet may differ.
    const bool are_sided =
        other.direction && boundary.direction && !boundary.parts.empty() && &other != &boundary;
    if (!has_it(other) || ((other.within || boundary.within || are_sided) && !is_slip && &other != &boundary))
      continue;
    entry.fail(fmt::format(
        "{} already belongs to boundary `{}`. {}", entry.text(), other.name,
        is_slip ? "A slip face takes no other." : "Name it once, or give one of them a `within`."));
  }
}

void add_face(const Entry& entry, int face, Setup& setup) {
  if (setup.domain.periodic[face_axis(face)]) {
    entry.fail(
        fmt::format("{} is periodic, so it takes no boundary. Remove it here, or {} from `domain.periodic`.",
                    face_names[face], face_names[face].front()));
  }
  refuse_second_owner(entry, setup, [&](const BoundaryCondition& other) {
    return std::count(other.faces.begin(), other.faces.end(), face) > 0;
  });
  setup.boundaries.back().faces.push_back(face);
}

void read_place(const Entry& entry, const Options& parts, Setup& setup) {
  const std::string text = entry.text();
  const std::string name = text.substr(0, text.find('/'));
  Options surfaces(face_names.begin(), face_names.end());
  surfaces.insert(surfaces.end(), parts.begin(), parts.end());
  const int surface = static_cast<int>(std::find(surfaces.begin(), surfaces.end(), name) - surfaces.begin());
  if (surface == std::ssize(surfaces) || (surface < face_count && name != text)) {
    entry.fail(fmt::format("`{}` is no face of the domain and no part. {}", text, suggest(name, surfaces)));
  }
  if (surface < face_count) return add_face(entry, surface, setup);

  if (setup.boundaries.back().type == BoundaryType::slip)
    entry.fail("only whole faces of the domain can slip. Name one, such as y_min.");
  const PartPlace place{surface - face_count, name == text ? "" : text.substr(name.size() + 1)};
  if (!setup.boundaries.back().direction) {
    refuse_second_owner(entry, setup, [&](const BoundaryCondition& other) {
      return std::count(other.parts.begin(), other.parts.end(), place) > 0;
    });
  }
  setup.boundaries.back().parts.push_back(place);
}

Profile read_uniform(const Entry& entry, Dimension dimension) {
  Profile profile = entry.profile(dimension, Entry::Time::running);
  if (profile.varies_in_space())
    entry.fail("this holds for the whole boundary, so a formula may use only `t`.");
  return profile;
}

Rotation read_rotation(const Entry& entry) {
  entry.allow({"center", "axis", "speed"});
  const Vec3 centre = entry.get("center", "[0, 0, 0]").vector(Dimension::length);
  return {centre, entry.at("axis").direction(), read_uniform(entry.at("speed"), Dimension::rotation_speed)};
}

void read_flow_rate(const Entry& entry, BoundaryCondition& boundary) {
  boundary.flow_rate = read_uniform(entry, Dimension::flow_rate);
  if (boundary.flow_rate->constant >= 0) return;
  entry.fail(
      "this counts the air that enters an inlet or leaves an outlet, so it cannot be negative. Change the "
      "`type` instead.");
}

void read_values(const Entry& entry, BoundaryCondition& boundary) {
  const auto read_velocity = [&](const Entry& velocity) {
    boundary.velocity = velocity.vector_profile(Dimension::speed, Entry::Time::running);
  };
  switch (boundary.type) {
    case BoundaryType::wall:
      entry.allow({"type", "at", "within", "velocity", "rotation"});
      if (!entry.find("rotation")) return read_velocity(entry.get("velocity", "[0, 0, 0]"));
      boundary.rotation = read_rotation(entry.one_of({"velocity", "rotation"}));
      break;
    case BoundaryType::inlet:
      entry.allow({"type", "at", "within", "velocity", "flow_rate", "direction"});
      if (const Entry given = entry.one_of({"velocity", "flow_rate"}); given.key() == "velocity")
        return read_velocity(given);
      read_flow_rate(entry.at("flow_rate"), boundary);
      break;
    case BoundaryType::outlet:
      entry.allow({"type", "at", "within", "pressure", "flow_rate", "direction"});
      if (entry.find("flow_rate")) return read_flow_rate(entry.one_of({"pressure", "flow_rate"}), boundary);
      boundary.pressure = entry.get("pressure", "0").profile(Dimension::pressure, Entry::Time::running);
      break;
    case BoundaryType::opening:
      entry.allow({"type", "at", "within", "pressure"});
      boundary.pressure = entry.get("pressure", "0").profile(Dimension::pressure, Entry::Time::running);
      break;
    case BoundaryType::slip:
      entry.allow({"type", "at"});
      break;
  }
}

}  // namespace

void read_boundaries(const Entry& section, const Options& parts, const std::filesystem::path& folder,
                     Case& result) {
  for (const Entry& entry : section.members()) {
    entry.allow({"type", "at", "within", "velocity", "pressure", "flow_rate", "direction", "rotation"},
                {"profile", "turbulence", "temperature", "scalars", "recirculates", "power", "removes",
                 "roughness_length", "u_value", "outside_temperature", "heat_flux"});
    BoundaryCondition& boundary = result.setup.boundaries.emplace_back();
    boundary.name = entry.key();
    boundary.type =
        static_cast<BoundaryType>(entry.at("type").choice({"wall", "inlet", "outlet", "slip", "opening"}));
    if (const auto within = entry.find("within")) {
      within->allow(shape_keys());
      boundary.within = read_shape(*within, folder, result.setup.domain).mesh;
    }
    const std::optional<Entry> direction = entry.find("direction");
    if (direction) boundary.direction = direction->direction();
    for (const Entry& place : entry.at("at").items()) read_place(place, parts, result.setup);
    if (boundary.faces.empty() && boundary.parts.empty())
      entry.at("at").fail("the list is empty. Name a face, such as x_min.");
    read_values(entry, boundary);
    if (direction && !boundary.flow_rate && boundary.parts.empty()) {
      direction->fail(
          "this steers a `flow_rate`, or picks the side of a sheet, and there is neither. Remove it.");
    }
    const auto namesake = std::find(parts.begin(), parts.end(), boundary.name);
    const bool covers_namesake =
        boundary.type == BoundaryType::wall && boundary.faces.empty() && !boundary.within &&
        boundary.parts == std::vector{PartPlace{static_cast<int>(namesake - parts.begin()), ""}};
    if (namesake != parts.end() && !covers_namesake) {
      entry.fail(
          "that name is taken, under `geometry`. Only a wall on all of that part may share it. Pick "
          "another.");
    }
  }
}

}  // namespace lbm
