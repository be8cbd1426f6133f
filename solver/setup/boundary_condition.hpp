#pragma once

#include <map>
#include <optional>
#include <string>

#include "kernels/grid/grid.hpp"
#include "solver/setup/heat.hpp"
#include "solver/surfaces/mesh.hpp"

namespace lbm {

/// By the names of scalars.
using Profiles = std::map<std::string, Profile>;
using Shares = std::map<std::string, double>;

struct Rotation {
  Vec3 centre, axis;
  /// In rad/s, anticlockwise as seen from the axis's tip. It does not vary in space.
  Profile speed;

  Vec3 velocity_per_speed(const Vec3& point) const { return cross(normalized(axis), point - centre); }
};

enum class BoundaryType : std::uint8_t { wall, inlet, outlet, slip, opening };

/// Surfaces number the six faces first, and then the parts.
inline int surface_of_part(int part) { return face_count + part; }
inline constexpr int most_patches = 0xffff;

struct PartPlace {
  int part;
  /// Empty for all of it.
  std::string solid;

  bool operator==(const PartPlace&) const = default;
};

/// How an inlet treats the air that it takes from an outlet.
struct Recirculation {
  std::string intake;
  Profile power{};
  Shares removes;
};

struct InflowTurbulence {
  /// The rms of each component over the local speed; or else, in m/s, along the stream, across it and
  /// upwards.
  double intensity;
  std::optional<Triple<Profile>> rms;
  double length;
  std::uint64_t seed = 1;
};

struct BoundaryCondition {
  std::string name;
  BoundaryType type = BoundaryType::wall;
  std::vector<int> faces;
  /// Of a wall or an inlet.
  Triple<Profile> velocity{};
  /// Of an outlet or an opening.
  Profile pressure{};
  std::vector<PartPlace> parts;
  /// Only so much of those faces and parts.
  std::optional<Mesh> within;
  /// In place of a velocity or a pressure: the air that enters an inlet or leaves an outlet. It does not vary
  /// in space.
  std::optional<Profile> flow_rate;
  /// Of that air. It also picks the side of a sheet.
  std::optional<Vec3> direction;
  /// If that varies in time. `direction` is then its first.
  std::optional<Triple<Profile>> swing;
  /// Of an opening: the flow is that of an orifice, in either direction.
  std::optional<double> discharge_coefficient;
  /// In place of a wall's velocity.
  std::optional<Rotation> rotation;
  /// Of the air that enters. What is not named is ambient; at an outlet it is that of the air inside, and
  /// with recirculation that of the intake.
  Profiles carried;
  std::optional<Recirculation> recirculation;
  std::optional<WallHeat> heat;
  /// Of a wall.
  double roughness_length = 0;
  std::optional<double> emissivity;
  /// The share of the sun that passes a wall.
  double transmittance = 0;
  std::optional<InflowTurbulence> turbulence;
  /// Whether an inlet's stream is a boundary layer over the ground.
  bool has_profile = false;
};

inline bool passes_air(const BoundaryCondition& boundary) {
  return boundary.type != BoundaryType::wall && boundary.type != BoundaryType::slip;
}

inline bool has_layers(const BoundaryCondition& boundary) {
  return boundary.heat && !boundary.heat->layers.empty();
}

/// Of its flow rate into the air.
inline double inflow_sign(const BoundaryCondition& boundary) {
  return boundary.type == BoundaryType::outlet ? -1 : 1;
}

/// Whether the outside lies beyond it, and not a duct.
inline bool leads_outdoors(const BoundaryCondition& boundary) {
  return boundary.type == BoundaryType::opening ||
         (passes_air(boundary) && !boundary.within && boundary.parts.empty());
}

/// Of a wall at full speed.
std::vector<Vec3> wall_velocities(const BoundaryCondition& wall, std::span<const Vec3> points, double time);

}  // namespace lbm
