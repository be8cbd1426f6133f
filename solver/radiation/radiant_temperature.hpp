#pragma once

#include "solver/radiation/sunlight.hpp"

namespace lbm {

/// What the surfaces and the sun send out.
struct RadiantScene {
  const Setup& setup;
  const VoxelLevels& levels;
  const Surfels& surfels;
  const RayTracer& tracer;
  /// By surfel.
  std::vector<double> radiosities;
  double irradiance;
};

/// The mean radiant temperature of a small sphere (ISO 7726), in degrees Celsius, at points in the air. It is
/// NaN where no surface is in sight.
std::vector<float> radiant_temperatures(const RadiantScene& scene, std::span<const Vec3> points);

}  // namespace lbm
