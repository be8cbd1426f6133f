#include <numbers>

#include <gmock/gmock.h>

#include "tests/support/scenes.hpp"

namespace lbm::test {
namespace {

using testing::Contains;
using testing::DoubleNear;
using testing::HasSubstr;
using testing::Pointwise;
using testing::ThrowsMessage;

/// A tunnel of 1 cm cells with real air at 2 m/s.
Scene tunnel() {
  Scene scene = lattice_tunnel({40, 20, 20}, 1.5e-5, 2);
  scene.domain.cell_size = 0.01;
  scene.time = {.end = 1};
  return scene;
}

Schedule plan(const Scene& scene, Diagnostics& diagnostics) {
  const VoxelLevels levels = voxel_levels_of(scene, diagnostics);
  const std::vector<LinkList> links{list_links(levels.front())};
  return plan_time(scene,
                   estimate_scales_of_run(
                       scene, {levels, make_boundary_values(scene, levels, links, diagnostics), {{}}, {{}}}),
                   diagnostics);
}

void expect_step(const Scene& scene, double step, const std::string& reason) {
  Diagnostics diagnostics;
  EXPECT_NEAR(plan(scene, diagnostics).time_step / step, 1, 1e-9) << reason;
  EXPECT_THAT(diagnostics.notes, Contains(HasSubstr(reason)));
}

TEST(TimeStep, FollowsTheTightestLimitAndNamesIt) {
  expect_step(tunnel(), 0.1 * 0.01 / 2, "2 m/s from boundary wind");

  Scene scene = tunnel();
  scene.fluid.kinematic_viscosity = 1;
  expect_step(scene, 0.1 * 1e-4, "viscosity");

  scene = tunnel();
  scene.boundaries[1].pressure = {600};
  expect_step(scene, 0.01 * std::sqrt(0.02 / (3 * 600)), "600 Pa from boundary exit");

  scene = tunnel();
  scene.boundaries[1].within = box_mesh({{0, 0, 0}, {1, 0.1, 0.1}});
  expect_step(scene, 0.1 * 0.01 / 8, "8 m/s from the outlets' size");

  scene = lattice_box({4, 4, 20}, 1e-3);
  scene.domain = {
      .cell_size = 0.01, .cells = {4, 4, 20}, .periodic = {true, true, false}, .acceleration = {0.2, 0, 0}};
  scene.time = {.end = 1};
  expect_step(scene, 0.1 * 0.01 / (0.2 * 0.2 * 0.2 / 8e-3), "from the acceleration");
}

TEST(TimeStep, RampsOnlyAirThatStartsAtRest) {
  Diagnostics diagnostics;
  Scene scene = tunnel();
  const Schedule schedule = plan(scene, diagnostics);
  EXPECT_NEAR(schedule.stretch(), 2.0 / 3, 1e-12);
  EXPECT_NEAR(schedule.ramp_steps / 0.5, 4 * std::sqrt(3) * 40, 1e-9);
  scene.initial.velocity = uniform({2, 0, 0});
  EXPECT_EQ(plan(scene, diagnostics).ramp_steps, 0);
}

TEST(TimeStep, ForcedStepIsWarnedOfOrRefused) {
  Diagnostics diagnostics;
  Scene scene = tunnel();
  scene.time.step = 1e-3;
  EXPECT_EQ(plan(scene, diagnostics).steps, 1000);
  EXPECT_THAT(diagnostics.warnings, Contains(HasSubstr("too long")));
  scene.time.step = 5e-3;
  EXPECT_THAT([&] { plan(scene, diagnostics); }, ThrowsMessage<SetupError>(HasSubstr("a step of 0.0005 s")));
}

TEST(TimeStep, TimesRoundUpToStepsButForgiveTheirLastDigits) {
  Schedule schedule{0.1};
  EXPECT_EQ(schedule.step_at(0.3), 3);
  EXPECT_EQ(schedule.step_at(0.1 * 3), 3);
  EXPECT_EQ(schedule.step_at(0.3001), 4);
  EXPECT_EQ(schedule.step_at(0), 0);
  schedule.begin_leg(3, 0.25, {.end = 1});
  EXPECT_EQ(schedule.step_at(0.1 * 3), 3);
  EXPECT_EQ(schedule.step_at(0.36), 6);
  EXPECT_EQ(schedule.steps, 31);
  EXPECT_DOUBLE_EQ(schedule.time_at(7), 0.4);
}

TEST(TimeStep, MeansOverStepsHoldAPulseOrAJumpWhole) {
  const auto signal_from = [](const std::function<double(double)>& function, std::vector<double> marks) {
    const auto at = [=](std::span<const double> times) {
      std::vector<double> values;
      for (const double time : times) values.push_back(function(time));
      return values;
    };
    return Signal{at, std::move(marks)};
  };
  const Signal jump = signal_from([](double time) { return time > 1.37 ? 2 : 0; }, {});
  EXPECT_THAT(means_over(jump, 0, 1, 3), Pointwise(DoubleNear(1e-4), {0.0, 1.26, 2.0}));
  const Signal puff =
      signal_from([](double time) { return time > 1.3 && time < 1.3001 ? 1e4 : 0; }, {1.3001, 1.3});
  EXPECT_THAT(means_over(puff, 0, 1, 3), Pointwise(DoubleNear(1e-4), {0.0, 1.0, 0.0}));
  const Signal bell =
      signal_from([](double time) { return std::exp(-std::pow((time - 2.3) / 0.01, 2)); }, {2.3});
  EXPECT_NEAR(means_over(bell, 0, 1, 3)[2], 0.01 * std::sqrt(std::numbers::pi), 1e-5);
}

}  // namespace
}  // namespace lbm::test
