#include <gmock/gmock.h>

#include "tests/support/scenes.hpp"

namespace lbm::test {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::ThrowsMessage;

/// A tunnel of 1 cm cells with real air at 2 m/s.
Scene tunnel() {
  Scene scene = lattice_tunnel({40, 20, 20}, 1.5e-5, 2);
  scene.domain.cell_size = 0.01;
  scene.time = {.end = 1};
  return scene;
}

Schedule plan(const Scene& scene, Remarks& remarks) {
  const Voxels voxels = voxelize(scene, scene.block({}), remarks);
  return plan_time(scene,
                   expect_whole_run(scene, {voxels, make_drives(scene, voxels, list_links(voxels), remarks)}),
                   remarks);
}

void expect_step(const Scene& scene, double step, const std::string& reason) {
  Remarks remarks;
  EXPECT_NEAR(plan(scene, remarks).time_step / step, 1, 1e-9) << reason;
  EXPECT_THAT(remarks.notes, Contains(HasSubstr(reason)));
}

TEST(TimeStep, FollowsTheTightestLimitAndNamesIt) {
  expect_step(tunnel(), 0.05 * 0.01 / 2, "2 m/s from boundary wind");

  Scene scene = tunnel();
  scene.fluid.kinematic_viscosity = 1;
  expect_step(scene, 0.1 * 1e-4, "viscosity");

  scene = tunnel();
  scene.boundaries[1].pressure = {600};
  expect_step(scene, 0.01 * std::sqrt(0.02 / (3 * 600)), "600 Pa from boundary exit");

  scene = tunnel();
  scene.parts = {{"weir", box_mesh({{0.2, -1, -1}, {0.2, 1, 0.18}})}};
  expect_step(scene, 0.075 * 0.01 / 20, "20 m/s from the narrowest cross-section");

  scene.boundaries[1].faces = {y_max};
  scene.boundaries[2].faces = {y_min};
  scene.parts.push_back({"cover", box_mesh({{-1, 0.2, -1}, {0.25, 1, 1}})});
  expect_step(scene, 0.075 * 0.01 / 20, "20 m/s from the narrowest cross-section");

  scene = lattice_box({4, 4, 20}, 1e-3);
  scene.domain = {
      .cell_size = 0.01, .cells = {4, 4, 20}, .periodic = {true, true, false}, .acceleration = {0.2, 0, 0}};
  scene.time = {.end = 1};
  expect_step(scene, 0.05 * 0.01 / (0.2 * 0.2 * 0.2 / 8e-3), "from the acceleration");
}

TEST(TimeStep, RampsOnlyAirThatStartsAtRest) {
  Remarks remarks;
  Scene scene = tunnel();
  EXPECT_NEAR(plan(scene, remarks).ramp_steps, 4 * std::sqrt(3) * 40, 1e-9);
  scene.initial.velocity = uniform({2, 0, 0});
  EXPECT_EQ(plan(scene, remarks).ramp_steps, 0);
}

TEST(TimeStep, ForcedStepIsWarnedOfOrRefused) {
  Remarks remarks;
  Scene scene = tunnel();
  scene.time.step = 1e-3;
  EXPECT_EQ(plan(scene, remarks).steps, 1000);
  EXPECT_THAT(remarks.warnings, Contains(HasSubstr("too long")));
  scene.time.step = 5e-3;
  EXPECT_THAT([&] { plan(scene, remarks); }, ThrowsMessage<SetupError>(HasSubstr("a step of 0.00025 s")));
}

TEST(TimeStep, TimesRoundUpToStepsButForgiveTheirLastDigits) {
  EXPECT_EQ(step_at(0.3, 0.1), 3);
  EXPECT_EQ(step_at(0.1 * 3, 0.1), 3);
  EXPECT_EQ(step_at(0.3001, 0.1), 4);
  EXPECT_EQ(step_at(0, 0.1), 0);
}

}  // namespace
}  // namespace lbm::test
