// Building blocks for the solver's tests.
#pragma once

#include <gtest/gtest.h>

#include "solver/stepping/simulation.hpp"
#include "solver/surfaces/shapes.hpp"

namespace lbm::test {

// GoogleTest reserves the plain name in its fixtures, to catch a misspelt SetUp.
using Scene = Setup;

enum FaceIndex { x_min, x_max, y_min, y_max, z_min, z_max };

/// Runs a test on the device and in the layout that its parameter names, as in "gpu_compact". The device is
/// "gpu", "cpu" or one of the CPU's instruction sets. The test is skipped where there is no such device.
class OnDevice : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override;
  Device& device() const { return *device_; }
  bool is_compact() const { return GetParam().ends_with("compact"); }

  /// With the test's device and layout; the compact one has single precision only.
  Simulation start(Scene scene, const Ranks& ranks = {}) const;

 private:
  std::unique_ptr<Device> device_;
};

std::vector<std::string> in_both_layouts(const std::vector<std::string>& devices);

#define LBM_TEST_ON(Suite, ...)                                                          \
  INSTANTIATE_TEST_SUITE_P(On, Suite, testing::ValuesIn(in_both_layouts({__VA_ARGS__})), \
                           [](const auto& on) { return on.param; })

Profile varying(const std::function<double(const Vec3&)>& function);
Triple<Profile> uniform(const Vec3& velocity);

/// A box of walls from the origin, in which SI and lattice units are the same.
Scene lattice_box(const Triple<int>& cells, double viscosity);

/// A lattice box with wind along x, an outlet, and slip on the four sides.
Scene lattice_tunnel(const Triple<int>& cells, double viscosity, double speed);

/// Walls, a sliding lid, a slip face, an inlet, an outlet, a ball and a tilted sheet, on any grid.
Scene obstacle_course(const Triple<int>& cells);

/// A pipe that leaves most of its box empty, with an inlet and an outlet on its ends and the wall model.
Scene slanted_pipe();

/// Air that winds through a third of a box, across its periodic sides in x and y and along a slip face.
Scene winding_slot();

/// Adds heat and a tracer, with a warm ball or wall, a source, a fan and a filter, to any scene.
Scene furnished(Scene scene);

enum class LevelShape : std::uint8_t { ball, shell, diagonal_band };
inline constexpr std::array level_shapes{LevelShape::ball, LevelShape::shell, LevelShape::diagonal_band};
/// Adds a finer level whose sides are staircases.
Scene with_level(Scene scene, LevelShape shape);

/// On one rank.
VoxelLevels voxel_levels_of(const Scene& scene, Diagnostics& diagnostics);

/// Of one scalar in the block's own cells, or in a box of the whole grid.
std::vector<float> values_of(Simulation& simulation, int scalar, const std::optional<Box>& in_whole = {});
/// All that the history is made of, and the flow and its means at points along the diagonal.
std::vector<double> measures_of(Simulation& simulation);
/// What a checkpoint would hold for a box of the whole grid, by dataset.
std::map<std::string, std::vector<char>> datasets_of(const Simulation& simulation, const Box& in_whole);
/// The same for all levels, in the cells that a rank owns of these.
std::vector<std::vector<char>> datasets_of(const Simulation& simulation, const VoxelLevels& owner);
/// Every cell, x fastest.
std::vector<Sample> samples_of(Simulation& simulation);

/// The L2 norm of the difference in velocity, over that of the second field.
double relative_difference(const std::vector<Sample>& field, const std::vector<Sample>& reference);

void run_to_end(Simulation& simulation);

/// The larger in size, where a NaN is larger than all.
inline double worse_error(double largest, double error) {
  return std::isnan(error) ? HUGE_VAL : std::max(largest, std::abs(error));
}

}  // namespace lbm::test
