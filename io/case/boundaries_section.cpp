#include <fmt/core.h>

#include "io/case/sections.hpp"
#include "solver/geometry/patches.hpp"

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
  try {
    for (const Part& part : setup.parts) {
      if (part.name == name && !place.solid.empty()) solids_named(part.mesh, place.solid, "");
    }
  } catch (const SetupError& error) {
    entry.fail(error.what());
  }
  if (!setup.boundaries.back().direction) {
    refuse_second_owner(entry, setup, [&](const BoundaryCondition& other) {
      return std::count(other.parts.begin(), other.parts.end(), place) > 0;
    });
  }
  setup.boundaries.back().parts.push_back(place);
}

Rotation read_rotation(const Entry& entry) {
  const Vec3 centre = entry.at("center").vector();
  return {centre, entry.at("axis").direction(), entry.at("speed").profile()};
}

void read_flow_rate(const Entry& entry, BoundaryCondition& boundary) {
  boundary.flow_rate = entry.profile();
  if (boundary.flow_rate->constant >= 0) return;
  entry.fail(
      "this counts the air that enters an inlet or leaves an outlet, so it cannot be negative. Change the "
      "`type` instead.");
}

std::optional<WallHeat> read_wall_heat(const Entry& wall, const Setup& setup) {
  const Options keys{"temperature", "heat_flux", "power", "u_value"};
  if (wall.find("outside_temperature")) wall.at("u_value");
  if (std::none_of(keys.begin(), keys.end(), [&](std::string_view key) { return wall.find(key); }))
    return std::nullopt;
  const Entry given = wall.one_of(keys);
  require_heat(given, setup);
  const auto kind =
      static_cast<WallHeat::Kind>(std::find(keys.begin(), keys.end(), given.key()) - keys.begin());
  if (kind != WallHeat::Kind::u_value) return {{kind, given.profile()}};
  return {{kind, wall.at("outside_temperature").profile(), given.number()}};
}

void read_wall(const Entry& entry, const Setup& setup, BoundaryCondition& boundary) {
  if (const auto roughness = entry.find("roughness_length")) boundary.roughness_length = roughness->number();
  boundary.heat = read_wall_heat(entry, setup);
  if (entry.find("rotation")) {
    boundary.rotation = read_rotation(entry.one_of({"velocity", "rotation"}));
  } else {
    boundary.velocity = entry.at("velocity").vector_profile();
  }
}

void check_units_draw_enough(const Entry& section, const Setup& setup) {
  for (const BoundaryCondition& intake : setup.boundaries) {
    double blown = 0;
    for (const BoundaryCondition& unit : setup.boundaries) {
      if (unit.recirculation && unit.recirculation->intake == intake.name)
        blown += unit.flow_rate.value_or(Profile{}).constant;
    }
    if (!intake.flow_rate || !intake.flow_rate->is_constant() ||
        blown <= 1.001 * std::abs(intake.flow_rate->constant))
      continue;
    section.at(intake.name)
        .at("flow_rate")
        .fail(fmt::format("the inlets that recirculate this blow {:.4g} m3/s, which is more. Raise it, or "
                          "give fresh air an inlet of its own.",
                          blown));
  }
}

/// An inlet with no flow of its own takes that of its intake.
void read_recirculation(const Entry& inlet, const Entry& section, const Setup& setup,
                        BoundaryCondition& boundary) {
  const Entry source = inlet.at("recirculates");
  Options outlets;
  int sharing = 0;
  int of_set_pressure = 0;
  for (const Entry& other : section.members()) {
    if (other.at("type").is("outlet")) outlets.emplace_back(other.key());
    if (const auto taken = other.find("recirculates"); taken && taken->is(source.text())) ++sharing;
    if (other.at("type").is("opening") || (other.at("type").is("outlet") && !other.find("flow_rate")))
      ++of_set_pressure;
  }
  if (outlets.empty())
    source.fail("this must name an outlet, and there is none. Add the unit's intake as one.");
  const Entry intake = section.at(outlets[source.choice(outlets)]);
  Recirculation& unit =
      boundary.recirculation.emplace(Recirculation{intake.key(), {}, read_removes(inlet, setup)});
  if (inlet.find("power")) {
    require_heat(inlet.at("power"), setup);
    unit.power = inlet.one_of({"power", "temperature"}).profile();
  }
  for (const auto& [name, share] : unit.removes) {
    if (boundary.carried.contains(name))
      inlet.at("removes").at(name).fail("`scalars` sets this one too. Remove either.");
  }
  const bool has_own_flow = inlet.find("velocity") || inlet.find("flow_rate") || inlet.find("profile");
  if (!intake.find("flow_rate") && (!has_own_flow || of_set_pressure > 1))
    intake.fail(fmt::format("`{}` blows what this draws, so it needs a `flow_rate`. Add one.", inlet.key()));
  if (has_own_flow) return;
  if (sharing > 1)
    inlet.fail(fmt::format("several inlets share `{}`. Give each its own `flow_rate`.", intake.key()));
  read_flow_rate(intake.at("flow_rate"), boundary);
}

void read_inlet(const Entry& entry, const Entry& section, const Setup& setup, BoundaryCondition& boundary) {
  boundary.carried = read_carried(entry, setup);
  if (entry.find("recirculates")) read_recirculation(entry, section, setup, boundary);
  for (const char* key : {"power", "removes"}) {
    if (entry.find(key) && !boundary.recirculation)
      entry.at(key).fail(
          "this acts on air that the inlet `recirculates`. Add that key, or give the `temperature` and "
          "`scalars`.");
  }
  if (boundary.flow_rate) return;
  const Entry given = entry.one_of({"velocity", "flow_rate", "profile"});
  if (given.key() == "profile") return;
  if (given.key() == "flow_rate") return read_flow_rate(given, boundary);
  boundary.velocity = given.vector_profile();
  const auto changes = [](const Profile& component) { return component.varies_in_time(); };
  if (entry.find("power") && std::any_of(boundary.velocity.begin(), boundary.velocity.end(), changes))
    given.fail(
        "a unit with a `power` must know its flow at all times. Give this as a `flow_rate`, with a "
        "`direction`.");
}

void read_outlet(const Entry& entry, const Setup& setup, BoundaryCondition& boundary) {
  boundary.carried = read_carried(entry, setup);
  if (entry.find("flow_rate")) return read_flow_rate(entry.one_of({"pressure", "flow_rate"}), boundary);
  boundary.pressure = entry.at("pressure").profile();
}

void read_values(const Entry& entry, const Entry& section, Setup& setup) {
  BoundaryCondition& boundary = setup.boundaries.back();
  if (boundary.type == BoundaryType::slip) return;
  if (boundary.type == BoundaryType::wall) return read_wall(entry, setup, boundary);
  if (boundary.type == BoundaryType::inlet) return read_inlet(entry, section, setup, boundary);
  read_outlet(entry, setup, boundary);
}

void read_boundary(const Entry& entry, const Entry& section, const Options& parts, Case& result) {
  BoundaryCondition& boundary = result.setup.boundaries.emplace_back();
  boundary.name = entry.key();
  boundary.type = static_cast<BoundaryType>(entry.at("type").choice());
  if (const auto within = entry.find("within"))
    within->attempt(
        [&, &shape = boundary.within.emplace()] { shape = read_shape(*within, result.setup.domain).mesh; });
  const std::optional<Entry> direction = entry.find("direction");
  if (direction) boundary.direction = direction->direction();
  const std::vector<Entry> places = entry.at("at").items();
  if (places.empty()) entry.at("at").fail("the list is empty. Name a face, such as x_min.");
  bool is_placed = true;
  for (const Entry& place : places)
    is_placed &= place.attempt([&] { read_place(place, parts, result.setup); });
  const bool has_values = entry.attempt([&] { read_values(entry, section, result.setup); });
  if (!is_placed) return;
  read_inflow(entry, result.setup.domain, boundary);
  if (!has_values) return;
  if (direction && !boundary.flow_rate && !entry.find("profile") && boundary.parts.empty()) {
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

}  // namespace

void read_boundaries(const Entry& section, const Options& parts, Case& result) {
  section.for_each_member([&](const Entry& entry) { read_boundary(entry, section, parts, result); });
  check_units_draw_enough(section, result.setup);
}

}  // namespace lbm
