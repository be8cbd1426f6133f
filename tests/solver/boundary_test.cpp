#include <gmock/gmock.h>

#include "tests/support/scenes.hpp"

namespace lbm::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::ThrowsMessage;

class Boundaries : public OnDevice {};
LBM_TEST_ON(Boundaries, "cpu", "gpu");

TEST_P(Boundaries, UniformWindPassesSlipAndSlidingWallsUndisturbed) {
  Scene scene = lattice_tunnel({12, 5, 6}, 1e-5, 0.05);
  scene.boundaries.back().faces = {y_min, z_max};
  scene.boundaries.push_back({"road", BoundaryType::wall, {y_max, z_min}, uniform({0.05, 0, 0})});
  scene.initial.velocity = uniform({0.05, 0, 0});
  Simulation simulation = start(scene);
  simulation.advance(200);
  EXPECT_LT(relative_difference(samples_of(simulation), std::vector<Sample>(360, {0, {0.05, 0, 0}})), 1e-5);
  EXPECT_NEAR(simulation.surface_integrals()[x_max].flow_rate, -0.05 * 30, 1e-5);
}

TEST_P(Boundaries, UniformWindPassesAdjacentInletsAndGrazesOutletsUndisturbed) {
  for (const Vec3& wind : {Vec3{0.05, 0, 0}, Vec3{0.04, 0.02, 0}}) {
    Scene scene = lattice_box({24, 10, 10}, 1e-4);
    scene.boundaries = {{"wind", BoundaryType::inlet, {x_min, y_min}, uniform(wind)},
                        {"sky", BoundaryType::outlet, {x_max, y_max, z_max}},
                        {"floor", BoundaryType::slip, {z_min}}};
    scene.initial.velocity = uniform(wind);
    Simulation simulation = start(scene);
    // Long enough for a slow instability of the outlet to show.
    simulation.advance(10000);
    EXPECT_LT(relative_difference(samples_of(simulation), std::vector<Sample>(2400, {0, wind})), 1.5e-3);
  }
}

TEST_P(Boundaries, InletIntoAirThatHasNoWayOutIsRefused) {
  Scene scene = lattice_tunnel({12, 8, 4}, 0.01, 0.05);
  scene.parts = {{"pocket", box_mesh({{4, -1, -1}, {4, 3, 9}})}, {"lid", box_mesh({{-1, 3, -1}, {4, 3, 9}})}};
  EXPECT_THAT([&] { start(scene); },
              ThrowsMessage<SetupError>(HasSubstr("net 0.6 m3/s to the air at (0.5, 0.5")));
}

TEST_P(Boundaries, InletBetweenWallsDeliversTheIntegralOfItsVelocity) {
  Scene scene = lattice_tunnel({10, 4, 5}, 0.02, 0);
  scene.boundaries.pop_back();
  scene.boundaries[0].velocity = {
      varying([](const Vec3& p) { return 1e-3 * (p[1] * p[1] + p[2]); }), {0.01}, {}};
  scene.time.ramp = 0;
  Simulation simulation = start(scene);
  simulation.advance(2000);
  const double integral = 1e-3 * (64.0 / 3 * 5 + 12.5 * 4);
  EXPECT_NEAR(simulation.surface_integrals()[x_min].flow_rate / integral, 1, 1e-6);
  EXPECT_NEAR(simulation.surface_integrals()[x_max].flow_rate / integral, -1, 1e-3);
}

TEST_P(Boundaries, NoAirPassesASheetThatClosesADuct) {
  for (const double angle : {0.0, 0.5236, 0.7853981633974483}) {
    for (const double place : {12.0, 12.25, 12.5}) {
      Scene scene = lattice_box({24, 7, 6}, 0.02);
      scene.boundaries = {{"sides", BoundaryType::slip, {z_min, z_max}}};
      Mesh sheet = box_mesh({{place, -20, -20}, {place, 20, 20}});
      sheet.rotate({0, 0, 1}, angle, {place, 3, 0});
      scene.parts = {{"sheet", sheet}};
      scene.initial.pressure = varying([](const Vec3& p) { return p[0] < 5 ? 0.005 : 0; });
      Simulation simulation = start(scene);
      simulation.advance(150);
      const std::vector<Sample> samples = samples_of(simulation);
      double behind = 0;
      for (std::size_t n = 23; n < samples.size(); n += 24)
        behind = std::max(behind, std::abs(samples[n].pressure));
      EXPECT_LT(behind, 1e-7) << angle << " " << place;
      EXPECT_GT(simulation.surface_integrals()[surface_of_part(0)].force[0], 1e-3);
    }
  }
}

TEST_P(Boundaries, HalfABodyOnASlipFaceFeelsHalfTheForce) {
  const auto drag = [&](int height, double axis) {
    Scene scene = lattice_tunnel({36, 14, height}, 0.02, 0.05);
    scene.parts = {{"ball", sphere_mesh({12.3, 6.8, axis}, 3.7, 1e-3)},
                   {"box", box_mesh({{22, 5, axis - 2}, {25, 8, axis + 2}})}};
    Simulation simulation = start(scene);
    simulation.advance(400);
    const std::vector<SurfaceIntegrals> patches = simulation.surface_integrals();
    return std::pair{patches[surface_of_part(0)].force[0], patches[surface_of_part(1)].force[0]};
  };
  const auto whole = drag(16, 8);
  const auto half = drag(8, 0);
  EXPECT_NEAR(half.first / whole.first, 0.5, 1e-4);
  EXPECT_NEAR(half.second / whole.second, 0.5, 1e-3);
}

TEST_P(Boundaries, ClosedBoxWithBodiesOnItsSlidingFloorKeepsItsMass) {
  Scene scene = obstacle_course({21, 15, 13});
  scene.boundaries = {{"floor", BoundaryType::wall, {z_min}, uniform({0.05, 0.02, 0})},
                      {"end", BoundaryType::wall, {x_max}, uniform({0, 0, 0.03})}};
  scene.parts.push_back({"wheel", sphere_mesh({15.2, 10.6, 1.4}, 2.9, 1e-3)});
  scene.initial = {};
  Simulation simulation = start(scene);
  simulation.advance(2000);
  EXPECT_GT(simulation.air_totals().kinetic_energy, 1e-6);
  EXPECT_NEAR(simulation.air_totals().mass / simulation.air_volume(), 1, 1e-6);
}

TEST_P(Boundaries, OutletLetsSoundLeave) {
  Scene scene = lattice_tunnel({200, 2, 2}, 1e-4, 0);
  scene.initial.pressure =
      varying([](const Vec3& p) { return 1e-3 * std::exp(-std::pow((p[0] - 100) / 10, 2) / 2); });
  scene.initial.velocity[0] = varying([pressure = scene.initial.pressure.value_or(Profile{})](const Vec3& p) {
    return pressure.at({&p, 1})[0] / sound_speed;
  });
  Simulation simulation = start(scene);
  simulation.advance(std::lround(200 / sound_speed));
  double echo = 0;
  for (const Sample& sample : samples_of(simulation)) echo = std::max(echo, std::abs(sample.pressure));
  EXPECT_LT(echo / 1e-3, 0.05);
}

TEST_P(Boundaries, TwoOutletsHoldTheirPressuresAndDrivePoiseuilleFlow) {
  Scene scene = lattice_box({64, 8, 1}, 0.05);
  scene.domain.periodic = {false, false, true};
  scene.boundaries = {{"high", BoundaryType::outlet, {x_min}, {}, {2e-3}},
                      {"low", BoundaryType::outlet, {x_max}}};
  Simulation simulation = start(scene);
  simulation.advance(8000);
  const std::vector<SurfaceIntegrals> ends = simulation.surface_integrals();
  EXPECT_NEAR(ends[x_min].mean_pressure(), 2e-3, 1e-5);
  EXPECT_NEAR(ends[x_max].mean_pressure(), 0, 1e-5);
  // Pressures are held in the first and the last cell.
  EXPECT_NEAR(ends[x_min].flow_rate / (2e-3 / 63 * 512 / (12 * 0.05)), 1, 0.05);
}

TEST_P(Boundaries, RealAirStaysStableRoundBluffBodiesWithAWakeThroughTheOutlet) {
  Scene scene = obstacle_course({40, 22, 22});
  scene.fluid.kinematic_viscosity = 1e-7;
  scene.parts.push_back({"cube", box_mesh({{28, 12, 8}, {34, 18, 14}})});
  Simulation simulation = start(scene);
  for (int pass = 0; pass < 5; ++pass) {
    simulation.advance(1000);
    // The bodies block a third of the section, and gusts between them reach twice the mean speed there.
    EXPECT_LT(simulation.air_totals().max_speed, 5 * 0.04);
  }
}

TEST_P(Boundaries, DuctWhoseCornersAlmostTouchCellCentresStaysStable) {
  for (const double viscosity : {1e-6, 5e-3}) {
    Scene scene = lattice_tunnel({24, 8, 8}, viscosity, 0.03);
    scene.parts = {{"side", box_mesh({{4, 6.501, -1}, {25, 9, 9}})},
                   {"top", box_mesh({{4, -1, 6.501}, {25, 9, 9}})}};
    Simulation simulation = start(scene);
    simulation.advance(1500);
    EXPECT_LT(simulation.air_totals().max_speed, 2 * 0.03 * 64 / (6.5 * 6.5)) << viscosity;
  }
}

TEST_P(Boundaries, OneNanStopsTheRunWithItsPlaceAndTime) {
  Simulation simulation = start(obstacle_course({37, 29, 23}));
  simulation.advance(11);
  simulation.base_level().write(Selection::of({{33, 20, 18}, {34, 21, 19}}),
                                [](Index, std::span<Sample> one) {
                                  one[0] = {std::nan(""), {}};
                                });
  EXPECT_THAT([&] { simulation.advance(51); },
              ThrowsMessage<DivergenceError>(
                  AllOf(HasSubstr("time 11 s (step 11)"), HasSubstr("(33.5, 20.5, 18.5) m"))));
  EXPECT_EQ(simulation.step(), 11);
  const std::vector<Sample> kept = samples_of(simulation);
  EXPECT_EQ(std::count_if(kept.begin(), kept.end(), [](const Sample& s) { return std::isnan(s.pressure); }),
            1);
}

TEST_P(Boundaries, BoxThatIsNineTenthsSolidRuns) {
  Scene scene = lattice_box({20, 20, 40}, 1e-4);
  scene.domain.periodic = {true, false, false};
  scene.domain.acceleration = {1e-6, 0, 0};
  scene.parts = {{"block", box_mesh({{-1, -1, -1}, {21, 21, 36}})}};
  scene.boundaries = {{"lid", BoundaryType::wall, {z_max}, uniform({0, 0.05, 0})}};
  Simulation simulation = start(scene);
  simulation.advance(1000);
  EXPECT_EQ(simulation.air_volume(), 1600);
  EXPECT_LT(simulation.air_totals().max_speed, 0.06);
  EXPECT_NEAR(simulation.air_totals().mass, 1600, 1e-3);
}

TEST_P(Boundaries, GridTooLargeForTheDeviceIsRefusedWithACellSizeThatFits) {
  for (const int side : {4000, 1 << 28}) {
    EXPECT_THAT(
        [&] {
          start(lattice_box({side, side, side}, 0.01));
        },
        ThrowsMessage<ResourceError>(AllOf(HasSubstr(side > 4000    ? "EB"
                                                     : is_compact() ? "need 7.2 TB"
                                                                    : "need 13.9 TB"),
                                           HasSubstr("m would fit"))));
  }
}

}  // namespace
}  // namespace lbm::test
