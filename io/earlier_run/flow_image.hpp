#pragma once

#include <filesystem>

#include "solver/simulation.hpp"

namespace lbm {

/// Some of the points of a stored flow, in SI units.
struct FlowImage {
  /// Of the whole flow, with a cell round each point.
  Domain domain;
  Box held;
  /// For those points, x fastest. The pressure is empty if it was not stored.
  std::vector<float> velocity, pressure;
  std::vector<std::uint8_t> solid;

  /// Takes the points that `at` needs within a region.
  void hold(const Bounds& region);
  /// Interpolates between the points in the air. Beyond the outermost points, their values hold on.
  Reading at(const Vec3& point) const;
};

/// Each reads what a region needs, and gives nothing if the file has no velocity. They throw an InputError
/// for one that is damaged. The last is collective.
std::optional<FlowImage> read_hdf_image(const std::filesystem::path& file, const Bounds& region);
std::optional<FlowImage> read_vtk_image(const std::filesystem::path& file, const Bounds& region);
FlowImage read_checkpoint_image(const std::filesystem::path& file, const Bounds& region, const Ranks& ranks);

}  // namespace lbm
