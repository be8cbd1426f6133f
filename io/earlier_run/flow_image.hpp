#pragma once

#include <filesystem>

#include "solver/simulation.hpp"

namespace lbm {

/// Some of the points of a stored flow, in SI units. Its velocities, and the places that it takes, are on the
/// map.
struct FlowImage {
  /// Of the whole flow, with a cell round each point.
  Domain domain;
  Box held;
  /// For those points, x fastest. The pressure is empty if it was not stored.
  std::vector<float> velocity, pressure;
  std::vector<std::uint8_t> solid;
  /// Those of the wanted ones that were stored, by name.
  std::map<std::string, std::vector<float>> scalars;

  /// Takes the points that `at` needs within a region.
  void hold(const Bounds& on_map);
  /// Interpolates between the points in the air. Beyond the outermost points, their values hold on.
  /// With no air round the point it gives what the solids hold.
  double at(const Vec3& point, const std::vector<float>& values, int component = 0) const;
};

/// What a rank needs of a stored flow.
struct Wanted {
  Bounds region;
  std::vector<std::string> scalars;
};

/// Each reads what is wanted, and gives nothing if the file has no velocity. They throw an InputError
/// for one that is damaged. The last is collective.
std::optional<FlowImage> read_hdf_image(const std::filesystem::path& file, const Wanted& wanted);
std::optional<FlowImage> read_vtk_image(const std::filesystem::path& file, const Wanted& wanted);
FlowImage read_checkpoint_image(const std::filesystem::path& file, const Wanted& wanted, const Ranks& ranks);

}  // namespace lbm
