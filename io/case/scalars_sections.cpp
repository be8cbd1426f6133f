// The sections `heat`, `scalars` and `comfort`, and the keys that give their values elsewhere.
#include <algorithm>
#include <numbers>
#include <set>

#include <fmt/format.h>

#include "io/case/sections.hpp"
#include "solver/setup/particles.hpp"

namespace lbm {
namespace {

/// A scalar's name also heads columns of the probes' files and of the balances.
void check_scalar_name(const Entry& entry) {
  const std::string& name = entry.key();
  const Options taken{"x",
                      "y",
                      "z",
                      "velocity_x",
                      "velocity_y",
                      "velocity_z",
                      "flow_rate",
                      "mass",
                      "heat",
                      "mean",
                      "min",
                      "max",
                      "air_change_effectiveness"};
  if (is_among(name, taken) || name.starts_with("mean_") || name.starts_with("rms_"))
    entry.fail("the results use that name for something else. Pick another.");
}

/// Of a map by the names of scalars.
std::vector<Entry> scalar_members(const Entry& entry, const Setup& setup) {
  Options names;
  for (int scalar = setup.heat ? 1 : 0; scalar < std::ssize(setup.scalars); ++scalar)
    names.emplace_back(setup.scalars[scalar].name);
  const std::set<std::string_view> known(names.begin(), names.end());
  std::vector<Entry> members = entry.members();
  for (const Entry& member : members) {
    if (known.contains(member.key())) continue;
    member.fail("there is no such scalar. " +
                (names.empty() ? "Declare it under `scalars`." : suggest(member.key(), names)));
  }
  return members;
}

}  // namespace

void read_heat(const Entry& section, const Entry& fluid, Setup& setup) {
  // These come first, so that a mistake below does not make other keys look wrong.
  Heat& heat = setup.heat.emplace();
  Scalar& temperature = setup.scalars.emplace_back(Scalar{temperature_name});
  temperature.ambient = section.at("reference_temperature").number();
  setup.fluid.specific_heat = fluid.at("specific_heat").number();
  setup.fluid.prandtl = fluid.at("prandtl").number();
  temperature.diffusivity = setup.fluid.kinematic_viscosity / setup.fluid.prandtl;
  const std::optional<Entry> expansion = fluid.find("expansion");
  heat = {section.at("gravity").vector(),
          expansion ? expansion->number() : 1 / (temperature.ambient - absolute_zero)};
  heat.are_solids_steady = section.at("solids").is("steady");
  const std::optional<Entry> sun = section.find("sun");
  const Entry radiation = section.at("radiation", sun ? "true" : "false");
  heat.has_radiation = radiation.flag();
  if (!sun) return;
  heat.sun = {normalized(sun->at("direction").direction()), sun->at("irradiance").profile()};
  if (!heat.has_radiation) radiation.fail("the `sun` needs radiation. Switch it on, or remove the sun.");
}

void read_scalars(const Entry& section, Setup& setup) {
  section.for_each_member([&](const Entry& entry) {
    Scalar& scalar = setup.scalars.emplace_back(Scalar{entry.key(), setup.fluid.kinematic_viscosity});
    check_scalar_name(entry);
    if (const auto diameter = entry.find("diameter")) {
      scalar.particle = {diameter->number(), entry.at("density").number()};
      scalar.diffusivity = brownian_diffusivity(*scalar.particle, setup.fluid,
                                                setup.heat ? setup.scalars.front().ambient : 20);
    } else if (const auto density = entry.find("density")) {
      density->fail("only a particle has a density. Add its `diameter`, or remove this key.");
    }
    if (const auto half_life = entry.find("half_life"))
      scalar.decay_rate = std::numbers::ln2 / half_life->number();
    if (const auto diffusivity = entry.find("diffusivity")) scalar.diffusivity = diffusivity->number();
    scalar.is_age = entry.at("age_of_air").flag();
    if (scalar.is_age && (scalar.particle || scalar.decay_rate > 0))
      entry.fail("the age of air neither settles nor decays. Give the other keys a scalar of their own.");
  });
}

Comfort read_comfort(const Entry& section, const Setup& setup) {
  require_heat(section, setup);

  Comfort comfort{section.at("clothing").number(), section.at("metabolism").number(),
                  section.at("humidity").number()};
  if (const auto radiant = section.find("radiant_temperature"))
    comfort.radiant_temperature = radiant->number();
  return comfort;
}

void require_heat(const Entry& entry, const Setup& setup) {
  if (!setup.heat)
    entry.fail("this needs a temperature, which is off. Add `heat: {}` to the case, or remove this key.");
}

Profiles read_scalar_profiles(const Entry& entry, const Setup& setup) {
  Profiles profiles;
  for (const Entry& member : scalar_members(entry, setup)) profiles[member.key()] = member.profile();
  return profiles;
}

Profiles read_carried(const Entry& owner, const Setup& setup) {
  const std::optional<Entry> scalars = owner.find("scalars");
  Profiles profiles;
  if (scalars) owner.attempt([&] { profiles = read_scalar_profiles(*scalars, setup); });
  if (const auto temperature = owner.find("temperature")) {
    owner.attempt([&] {
      require_heat(*temperature, setup);
      profiles[temperature_name] = temperature->profile();
    });
  }
  return profiles;
}

Shares read_removes(const Entry& owner, const Setup& setup) {
  Shares shares;
  if (const auto entry = owner.find("removes")) {
    for (const Entry& member : scalar_members(*entry, setup)) shares[member.key()] = member.number();
  }
  return shares;
}

}  // namespace lbm
