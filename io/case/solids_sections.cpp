// The keys that give parts and walls their heat.
#include <algorithm>

#include "io/case/sections.hpp"
#include "solver/setup/materials.hpp"

namespace lbm {
namespace {

Material read_material(const Entry& entry, const Setup& setup) {
  require_heat(entry, setup);
  if (entry.is_single()) return known_materials.at(entry.choice()).material;
  const auto unless_steady = [&](const char* key) {
    return setup.heat.value().are_solids_steady && !entry.find(key) ? 0 : entry.at(key).number();
  };
  return {entry.at("conductivity").number(), unless_steady("density"), unless_steady("specific_heat"),
          entry.at("emissivity").number()};
}

void refuse_keys(const Entry& owner, const Options& keys, const std::string& message) {
  for (const std::string_view key : keys) {
    if (const auto entry = owner.find(key)) entry->fail(message);
  }
}

std::optional<double> read_share(const Entry& owner, std::string_view key, const Setup& setup) {
  const std::optional<Entry> entry = owner.find(key);
  if (entry) require_heat(*entry, setup);
  return entry ? std::optional(entry->number()) : std::nullopt;
}

std::optional<Profile> read_initial_temperature(const Entry& owner) {
  const std::optional<Entry> entry = owner.find("initial_temperature");
  return entry ? std::optional(entry->profile()) : std::nullopt;
}

WallHeat read_layers(const Entry& wall, const Setup& setup, const BoundaryCondition& boundary) {
  const Entry layers = wall.at("layers");
  WallHeat heat{.kind = WallHeat::Kind::layers,
                .value = {setup.scalars.front().ambient},
                .initial_temperature = read_initial_temperature(wall)};
  for (const Entry& layer : layers.items())
    heat.layers.push_back({layer.at("thickness").number(), read_material(layer.at("material"), setup)});
  if (heat.layers.empty())
    layers.fail("the list is empty. Add a layer, as in {thickness: 20 cm, material: brick}.");
  for (const PartPlace& place : boundary.parts) {
    // A part that could not be read has its own mistake.
    if (place.part >= std::ssize(setup.parts)) continue;
    const Part& part = setup.parts[place.part];
    if (part.conductor)
      layers.fail(part.name + " has a `material`, and so conducts already. Remove one of the two.");
    if (part.spin)
      layers.fail(part.name + " spins, and so cannot conduct. Give it a `temperature` or a `power`.");
  }
  if (wall.find("outside_temperature") || wall.find("outside_coefficient")) {
    heat.value = wall.at("outside_temperature").profile();
    heat.u_value = wall.at("outside_coefficient").number();
  }
  return heat;
}

}  // namespace

void read_part_heat(const Entry& entry, const Setup& setup, Part& part) {
  part.emissivity = read_share(entry, "emissivity", setup);
  if (!entry.find("material")) {
    refuse_keys(entry, {"power"},
                "only a part that conducts makes heat within. Add its `material`, or give the `power` to a "
                "wall at it.");
    return refuse_keys(entry, {"thickness", "initial_temperature"},
                       "only a part that conducts has this. Add its `material`, or remove this key.");
  }
  refuse_keys(entry, {"spin"},
              "a part that spins cannot conduct. Remove its `material`, and give a wall at it a "
              "`temperature` or a `power`.");
  Conductor& conductor = part.conductor.emplace(Conductor{read_material(entry.at("material"), setup)});
  if (const auto thickness = entry.find("thickness")) conductor.thickness = thickness->number();
  if (const auto power = entry.find("power")) conductor.power = power->profile();
  conductor.initial_temperature = read_initial_temperature(entry);
}

void read_wall_heat(const Entry& wall, const Setup& setup, BoundaryCondition& boundary) {
  boundary.emissivity = read_share(wall, "emissivity", setup);
  boundary.transmittance = read_share(wall, "transmittance", setup).value_or(0);
  if (!wall.find("layers")) {
    refuse_keys(wall, {"outside_coefficient", "initial_temperature"},
                "only a wall with `layers` has this. Add them, or remove this key.");
    if (!wall.find("u_value"))
      refuse_keys(wall, {"outside_temperature"},
                  "this needs the wall's `u_value` or its `layers`. Add one of them.");
  }
  const Options keys{"temperature", "heat_flux", "power", "u_value", "layers"};
  if (std::ranges::none_of(keys, [&](std::string_view key) { return wall.find(key).has_value(); })) return;
  const Entry given = wall.one_of(keys);
  require_heat(given, setup);
  const auto kind = static_cast<WallHeat::Kind>(std::ranges::find(keys, given.key()) - keys.begin());
  if (kind == WallHeat::Kind::layers) {
    boundary.heat = read_layers(wall, setup, boundary);
  } else if (kind == WallHeat::Kind::u_value) {
    boundary.heat = {kind, wall.at("outside_temperature").profile(), given.number()};
  } else {
    boundary.heat = {kind, given.profile()};
  }
}

}  // namespace lbm
