#include <fmt/format.h>

#include "io/case/places.hpp"
#include "io/case/sections.hpp"

namespace lbm {
namespace {

/// What an inlet that recirculates must know of the other boundaries, wherever they stand.
struct Intakes {
  Options names;
  std::map<std::string, Entry> outlets;
  /// By the name of an outlet, the number of inlets that blow its air.
  std::map<std::string, int> sharing;
  int of_set_pressure = 0;
};

Intakes find_intakes(const Entry& section) {
  Intakes intakes;
  section.for_each_member([&](const Entry& boundary) {
    const Entry type = boundary.at("type");
    if (type.is("outlet")) {
      intakes.names.emplace_back(boundary.key());
      intakes.outlets.emplace(boundary.key(), boundary);
    }
    if (type.is("opening") || (type.is("outlet") && !boundary.find("flow_rate"))) ++intakes.of_set_pressure;
    if (const auto taken = boundary.find("recirculates")) ++intakes.sharing[taken->text()];
  });
  return intakes;
}

void read_flow_rate(const Entry& entry, BoundaryCondition& boundary) {
  boundary.flow_rate = entry.profile();
  if (boundary.flow_rate->constant >= 0) return;
  entry.fail(
      "this counts the air that enters an inlet or leaves an outlet, so it cannot be negative. Change the "
      "`type` instead.");
}

void read_wall(const Entry& entry, const Setup& setup, BoundaryCondition& boundary) {
  if (const auto roughness = entry.find("roughness_length")) boundary.roughness_length = roughness->number();
  read_wall_heat(entry, setup, boundary);
  if (entry.find("rotation")) {
    boundary.rotation = read_rotation(entry.one_of({"velocity", "rotation"}));
  } else {
    boundary.velocity = entry.at("velocity").vector_profile();
  }
}

void check_units_draw_enough(const Entry& section, const Setup& setup) {
  std::map<std::string, double> blown_from;
  for (const BoundaryCondition& unit : setup.boundaries) {
    if (unit.recirculation)
      blown_from[unit.recirculation->intake] += unit.flow_rate.value_or(Profile{}).constant;
  }
  for (const BoundaryCondition& intake : setup.boundaries) {
    const double blown = blown_from[intake.name];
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
void read_recirculation(const Entry& inlet, const Intakes& intakes, const Setup& setup,
                        BoundaryCondition& boundary) {
  const Entry source = inlet.at("recirculates");
  if (intakes.outlets.empty())
    source.fail("this must name an outlet, and there is none. Add the unit's intake as one.");
  if (!intakes.outlets.contains(source.text()))
    source.fail(fmt::format("`{}` is unknown. {}", source.text(), suggest(source.text(), intakes.names)));
  const Entry& intake = intakes.outlets.at(source.text());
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
  if (!intake.find("flow_rate") && (!has_own_flow || intakes.of_set_pressure > 1))
    intake.fail(fmt::format("`{}` blows what this draws, so it needs a `flow_rate`. Add one.", inlet.key()));
  if (has_own_flow) return;
  if (intakes.sharing.at(intake.key()) > 1)
    inlet.fail(fmt::format("several inlets share `{}`. Give each its own `flow_rate`.", intake.key()));
  read_flow_rate(intake.at("flow_rate"), boundary);
}

void read_inlet(const Entry& entry, const Intakes& intakes, const Setup& setup, BoundaryCondition& boundary) {
  boundary.carried = read_carried(entry, setup);
  if (entry.find("recirculates")) read_recirculation(entry, intakes, setup, boundary);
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
  if (const auto given = entry.find("discharge_coefficient"))
    boundary.discharge_coefficient = given->number();
  boundary.pressure = entry.at("pressure").profile();
}

void read_values(const Entry& entry, const Intakes& intakes, Setup& setup) {
  BoundaryCondition& boundary = setup.boundaries.back();
  if (boundary.type == BoundaryType::slip) return;
  if (boundary.type == BoundaryType::wall) return read_wall(entry, setup, boundary);
  if (boundary.type == BoundaryType::inlet) return read_inlet(entry, intakes, setup, boundary);
  read_outlet(entry, setup, boundary);
}

void read_direction(const Entry& entry, BoundaryCondition& boundary) {
  boundary.direction = entry.direction();
  if (std::ranges::any_of(entry.vector_profile(), &Profile::varies_in_time))
    boundary.swing = entry.vector_profile();
}

void read_boundary(const Entry& entry, const Intakes& intakes, Places& places, Case& result) {
  BoundaryCondition& boundary = result.setup.boundaries.emplace_back();
  boundary.name = entry.key();
  boundary.type = static_cast<BoundaryType>(entry.at("type").choice());
  if (const auto within = entry.find("within"))
    within->attempt(
        [&, &shape = boundary.within.emplace()] { shape = read_shape(*within, result.setup.domain).mesh; });
  const std::optional<Entry> direction = entry.find("direction");
  if (direction) read_direction(*direction, boundary);
  const std::vector<Entry> named = entry.at("at").items();
  if (named.empty()) entry.at("at").fail("the list is empty. Name a face, such as x_min.");
  bool is_placed = true;
  for (const Entry& place : named) is_placed &= place.attempt([&] { places.read(place); });
  const bool has_values = entry.attempt([&] { read_values(entry, intakes, result.setup); });
  if (!is_placed) return;
  read_inflow(entry, result.setup.domain, boundary);
  if (!has_values) return;
  if (direction && boundary.swing && !boundary.flow_rate)
    direction->fail(
        "only the direction of a `flow_rate` can vary in time. Give one, or put the formulas in a "
        "`velocity`.");
  if (direction && !boundary.flow_rate && !entry.find("profile") && boundary.parts.empty()) {
    direction->fail(
        "this steers a `flow_rate`, or picks the side of a sheet, and there is neither. Remove it.");
  }
  const std::optional<int> namesake = places.part_named(boundary.name);
  if (!namesake) return;
  const bool covers_namesake = boundary.type == BoundaryType::wall && boundary.faces.empty() &&
                               !boundary.within && boundary.parts == std::vector{PartPlace{*namesake, ""}};
  if (!covers_namesake) {
    entry.fail(
        "that name is taken, under `geometry`. Only a wall on all of that part may share it. Pick "
        "another.");
  }
}

}  // namespace

void read_boundaries(const Entry& section, const Options& parts, Case& result) {
  const Intakes intakes = find_intakes(section);
  Places places(parts, result.setup);
  section.for_each_member([&](const Entry& entry) { read_boundary(entry, intakes, places, result); });
  check_units_draw_enough(section, result.setup);
}

}  // namespace lbm
