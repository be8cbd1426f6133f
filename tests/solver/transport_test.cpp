#include "solver/monitors/scalar_budgets.hpp"
#include "tests/support/scenes.hpp"

namespace lbm::test {
namespace {

class Scalars : public OnDevice {};
LBM_TEST_ON(Scalars, "baseline", "avx2", "avx512", "gpu");

TEST_P(Scalars, AgreeWithThePlainestDeviceInDoublePrecision) {
  Scene ring = lattice_box({19, 7, 1}, 1e-3);
  ring.domain.periodic = {true, true, true};
  ring.initial.velocity = uniform({-0.04, 0.02, 0});
  const std::unique_ptr<Device> plainest = open_cpu("baseline");
  Scene modelled = obstacle_course({21, 13, 11});
  modelled.fluid.kinematic_viscosity = 1e-4;
  for (Scene scene : {furnished(obstacle_course({37, 13, 11})), furnished(ring), furnished(modelled)}) {
    Simulation simulation = start(scene);
    scene.precision = Precision::double_precision;
    Simulation reference(scene, *plainest);
    simulation.advance(100);
    reference.advance(100);
    EXPECT_LT(relative_difference(samples_of(simulation), samples_of(reference)), 3e-5);
    for (const int scalar : {0, 1}) {
      const std::vector<float> values = values_of(simulation, scalar);
      const std::vector<float> expected = values_of(reference, scalar);
      float largest = 0;
      for (std::size_t i = 0; i < values.size(); ++i) largest = worse_error(largest, values[i] - expected[i]);
      EXPECT_LT(largest, 5e-4);
    }
  }
}

TEST_P(Scalars, AreConservedAndAConstantStaysConstant) {
  Scene scene = furnished(obstacle_course({21, 13, 11}));
  scene.scalars.push_back({"constant", 0});
  scene.initial.scalars["constant"] = scene.boundaries.front().carried["constant"] = {420};
  Simulation simulation = start(scene);
  const std::vector<ScalarBudget> before = read_budgets(simulation);
  simulation.advance(600);
  const std::vector<ScalarBudget> after = read_budgets(simulation);
  for (std::size_t scalar = 0; scalar < after.size(); ++scalar) {
    double brought = 0;
    double turnover = 0;
    for (const ScalarBudget::Entry& entry : after[scalar].entries) {
      brought += entry.total;
      turnover += std::abs(entry.total);
    }
    EXPECT_NEAR(after[scalar].amount - before[scalar].amount, brought, 1e-4 * turnover);
  }
  EXPECT_EQ(after.back().lowest, 420);
  EXPECT_EQ(after.back().highest, 420);
}

TEST_P(Scalars, AMeanKeepsMovingWhenEachSampleIsBelowItsResolution) {
  Scene scene = lattice_box({2, 2, 2}, 1e-3);
  scene.scalars = {{"age", 0, true}};
  scene.initial.scalars["age"] = {1e9};
  scene.time.average_from = 0;
  Simulation simulation = start(scene);
  // Floats lie 64 apart here. A step adds 3 to the value, and a sample 5.5 to the mean.
  simulation.advance(33'000);
  EXPECT_NEAR(mean_over_air(simulation, 0, false) - 1e9, 33'000, 1);
  EXPECT_NEAR(mean_over_air(simulation, 0, true) - 1e9, 16'500, 400);
}

}  // namespace
}  // namespace lbm::test
