// What a case says of heat in walls and parts. Temperatures are in degrees Celsius.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "solver/setup/profile.hpp"

namespace lbm {

inline constexpr double usual_emissivity = 0.9;

struct Sun {
  /// Of its rays, at unit length.
  Vec3 direction;
  /// Across those. It does not vary in space.
  Profile irradiance;
};

struct Heat {
  Vec3 gravity{0, 0, -9.81};
  double expansion = 1 / 293.15;
  /// Between surfaces. The sun needs it.
  bool has_radiation = false;
  std::optional<Sun> sun;
  /// Whether solids store no heat.
  bool are_solids_steady = false;

  /// The acceleration for each degree above the reference.
  Vec3 buoyancy() const { return -expansion * gravity; }
};

struct Material {
  double conductivity, density, specific_heat;
  double emissivity = usual_emissivity;

  /// For each cubic metre.
  double heat_capacity() const { return density * specific_heat; }
};

/// What makes a part conduct.
struct Conductor {
  Material material;
  /// Of its sheets; or, if it has none, of its whole surface.
  std::optional<double> thickness;
  /// Spread evenly over its volume.
  Profile power{};
  /// By default that of the air.
  std::optional<Profile> initial_temperature;
};

struct Layer {
  double thickness;
  Material material;
};

struct WallHeat {
  /// The last two give the temperature outside.
  enum class Kind : std::uint8_t { temperature, heat_flux, power, u_value, layers };

  Kind kind;
  Profile value;
  /// From air to air. Of layers, from the outermost to the air outside.
  double u_value = 0;
  /// From the air outwards.
  std::vector<Layer> layers;
  std::optional<Profile> initial_temperature;

  /// That of its value in a case.
  const char* key() const {
    return std::array{"temperature", "heat_flux", "power", "outside_temperature",
                      "outside_temperature"}[static_cast<int>(kind)];
  }
  bool is_source() const { return kind == Kind::heat_flux || kind == Kind::power; }
  /// From the inner surface to the air outside, in W/(m2 K).
  double conductance_to_outside() const;
};

}  // namespace lbm
