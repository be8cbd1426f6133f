// The sections `heat`, `scalars` and `comfort`, and the keys that give their values elsewhere.
#include <algorithm>

#include <fmt/core.h>

#include "io/case/sections.hpp"

namespace lbm {
namespace {

/// A scalar's name also heads columns of the probes' files and of the balances.
void check_scalar_name(const Entry& entry) {
  const std::string& name = entry.key();
  const Options taken{"x",          "y",         "z",    "velocity_x", "velocity_y",
                      "velocity_z", "flow_rate", "mass", "heat",       "air_change_effectiveness"};
  if (std::count(taken.begin(), taken.end(), name) > 0 || name.starts_with("mean_") ||
      name.starts_with("rms_"))
    entry.fail("the results use that name for something else. Pick another.");
}

/// Of a map by the names of scalars.
std::vector<Entry> scalar_members(const Entry& entry, const Setup& setup) {
  Options names;
  for (int scalar = setup.heat ? 1 : 0; scalar < std::ssize(setup.scalars); ++scalar)
    names.emplace_back(setup.scalars[scalar].name);
  std::vector<Entry> members = entry.members();
  for (const Entry& member : members) {
    if (std::count(names.begin(), names.end(), member.key()) > 0) continue;
    member.fail("there is no such scalar. " +
                (names.empty() ? "Declare it under `scalars`." : suggest(member.key(), names)));
  }
  return members;
}

}  // namespace

void read_heat(const Entry& section, const Entry& fluid, Setup& setup) {
  section.allow({"reference_temperature", "gravity"});
  const double reference = section.get("reference_temperature", "20 degC").number(Dimension::temperature);
  Fluid& air = setup.fluid;
  air.specific_heat =
      fluid.get("specific_heat", fmt::format("{}", air.specific_heat)).positive(Dimension::specific_heat);
  air.prandtl = fluid.get("prandtl", fmt::format("{}", air.prandtl)).positive(Dimension::none);
  const std::optional<Entry> expansion = fluid.find("expansion");
  setup.heat = {section.get("gravity", "[0, 0, -9.81]").vector(Dimension::acceleration),
                expansion ? expansion->number(Dimension::expansion) : 1 / (reference - absolute_zero)};
  setup.scalars.push_back({temperature_name, air.kinematic_viscosity / air.prandtl, false, reference});
}

void read_scalars(const Entry& section, Setup& setup) {
  for (const Entry& entry : section.members()) {
    check_scalar_name(entry);
    entry.allow({"diffusivity", "age_of_air"});
    const std::optional<Entry> diffusivity = entry.find("diffusivity");
    setup.scalars.push_back(
        {entry.key(),
         diffusivity ? diffusivity->not_negative(Dimension::viscosity) : setup.fluid.kinematic_viscosity,
         entry.get("age_of_air", "false").flag()});
  }
}

Comfort read_comfort(const Entry& section, const Setup& setup) {
  section.allow({"clothing", "metabolism", "humidity", "radiant_temperature"});
  require_heat(section, setup);

  Comfort comfort{section.get("clothing", "0.5").between(0, 2),
                  section.get("metabolism", "1.2").between(0.8, 4),
                  section.get("humidity", "0.5").between(0, 1)};
  if (const auto radiant = section.find("radiant_temperature"))
    comfort.radiant_temperature = radiant->number(Dimension::temperature);
  return comfort;
}

void require_heat(const Entry& entry, const Setup& setup) {
  if (!setup.heat)
    entry.fail("this needs a temperature, which is off. Add `heat: {}` to the case, or remove this key.");
}

Profiles read_scalar_profiles(const Entry& entry, const Setup& setup, Entry::Time time) {
  Profiles profiles;
  for (const Entry& member : scalar_members(entry, setup))
    profiles[member.key()] = member.profile(Dimension::none, time);
  return profiles;
}

Profiles read_carried(const Entry& owner, const Setup& setup, Entry::Time time) {
  const std::optional<Entry> scalars = owner.find("scalars");
  Profiles profiles = scalars ? read_scalar_profiles(*scalars, setup, time) : Profiles{};
  if (const auto temperature = owner.find("temperature")) {
    require_heat(*temperature, setup);
    profiles[temperature_name] = temperature->profile(Dimension::temperature, time);
  }
  return profiles;
}

Shares read_removes(const Entry& owner, const Setup& setup) {
  Shares shares;
  if (const auto entry = owner.find("removes")) {
    for (const Entry& member : scalar_members(*entry, setup)) shares[member.key()] = member.between(0, 1);
  }
  return shares;
}

}  // namespace lbm
