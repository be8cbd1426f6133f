// Boundaries on parts of faces and on parts, and those that vary in time.
#include <numbers>

#include <gmock/gmock.h>

#include "tests/support/scenes.hpp"

namespace lbm::test {
namespace {

using std::numbers::pi;
using testing::HasSubstr;
using testing::ThrowsMessage;

class Patch : public OnDevice {};
LBM_TEST_ON(Patch, "cpu", "gpu");

SurfaceIntegrals of_boundary(Simulation& simulation, int index) {
  return simulation.surface_integrals()[simulation.setup().surface_count() + index];
}

BoundaryCondition flow(const std::string& name, BoundaryType type, int face, const Bounds& within,
                       double rate) {
  return {
      .name = name, .type = type, .faces = {face}, .within = box_mesh(within), .flow_rate = Profile{rate}};
}

Scene room(const Triple<int>& cells, double viscosity) {
  Scene scene = lattice_box(cells, viscosity);
  scene.boundaries = {flow("supply", BoundaryType::inlet, x_min, {{-1, 1.3, 2.6}, {1, 4.1, 5.2}}, 0.25),
                      {.name = "exhaust",
                       .type = BoundaryType::outlet,
                       .faces = {z_max},
                       .within = box_mesh({{4, 2, 0}, {7, 5, 99}})}};
  return scene;
}

TEST_P(Patch, RoomTakesItsFlowRateAndHoldsItsOutletsPressure) {
  Scene scene = room({12, 9, 8}, 5e-3);
  scene.boundaries[0].direction = {1, 0, -0.5};
  Simulation simulation = start(scene);
  simulation.advance(3000);
  EXPECT_NEAR(of_boundary(simulation, 0).flow_rate, 0.25, 1e-7);
  EXPECT_NEAR(of_boundary(simulation, 1).flow_rate, -0.25, 1e-3);
  EXPECT_NEAR(of_boundary(simulation, 1).mean_pressure(), 0, 0.1 * 0.04 * 0.04 / 2);
  EXPECT_LT(samples_of(simulation)[1 + 12 * (2 + 9 * 3)].velocity[2], -0.005);
}

TEST_P(Patch, VelocityActsOverThePatchsTrueArea) {
  Scene scene = room({12, 9, 8}, 5e-3);
  scene.time.ramp = 0;
  scene.boundaries[0] = {.name = "supply",
                         .type = BoundaryType::inlet,
                         .faces = {x_min},
                         .velocity = uniform({0.02, 0, 0}),
                         .within = cylinder_mesh({-1, 4.3, 3.9}, {1, 4.3, 3.9}, 1.7, 0, 1e-4)};
  Simulation simulation = start(scene);
  EXPECT_NEAR(of_boundary(simulation, 0).flow_rate / (0.02 * pi * 1.7 * 1.7), 1, 0.01);
}

TEST_P(Patch, PatchBeatsTheWholeAndTwoPatchesMayTouchButNotOverlap) {
  Scene scene = room({12, 9, 8}, 5e-3);
  scene.time.ramp = 0;
  scene.boundaries.push_back(flow("beside", BoundaryType::inlet, x_min, {{0, 4.1, 2}, {0, 7, 5}}, 0.1));
  scene.boundaries.push_back({"rest", BoundaryType::inlet, {x_min}, uniform({1e-3, 0, 0})});
  Simulation simulation = start(scene);
  EXPECT_NEAR(of_boundary(simulation, 2).flow_rate, 0.1, 1e-7);
  EXPECT_NEAR(of_boundary(simulation, 3).flow_rate, 1e-3 * (72 - 6 - 9), 1e-7);
  scene.boundaries[2].within->translate({0, -1, 0});
  EXPECT_THAT([&] { start(scene); }, ThrowsMessage<SetupError>(HasSubstr("overlaps boundary `beside`")));
}

TEST_P(Patch, SheetBlowsOnTheSideOfItsDirection) {
  Scene scene = lattice_tunnel({16, 4, 4}, 0.01, 0);
  scene.parts = {{"louvre", box_mesh({{5.2, -1, -1}, {5.2, 5, 5}})}};
  scene.boundaries[0] = {
      .name = "supply", .type = BoundaryType::inlet, .parts = {{0, ""}}, .flow_rate = Profile{0.32}};
  EXPECT_THAT([&] { start(scene); }, ThrowsMessage<SetupError>(HasSubstr("Add a `direction`")));
  scene.boundaries[0].direction = {1, 0, 0};
  Simulation simulation = start(scene);
  simulation.advance(1000);
  EXPECT_EQ(simulation.air_volume(), 11 * 16);
  EXPECT_NEAR(samples_of(simulation)[10].velocity[0], 0.02, 1e-4);
}

TEST_P(Patch, SheetThroughCellCentresDrawsAlikeHoweverItIsWound) {
  Scene scene = lattice_box({12, 8, 8}, 5e-3);
  scene.parts = {{"grille", box_mesh({{5.5, 2, 2}, {5.5, 6, 6}})}};
  scene.boundaries = {{.name = "extract", .type = BoundaryType::outlet, .parts = {{0, ""}}},
                      {"supply", BoundaryType::inlet, {x_min}, uniform({0.01, 0, 0})}};
  Simulation wound = start(scene);
  for (Triple<int>& face : scene.parts[0].mesh.faces) std::swap(face[0], face[1]);
  Simulation flipped = start(scene);
  for (Simulation* each : {&wound, &flipped}) each->advance(200);
  EXPECT_EQ(of_boundary(wound, 0).area, 2 * 4 * 4);
  EXPECT_LT(relative_difference(samples_of(flipped), samples_of(wound)), 1e-6);
}

TEST_P(Patch, AirFromAnOpeningHasItsTotalPressure) {
  Scene scene = lattice_tunnel({20, 2, 2}, 1e-3, 0);
  scene.boundaries[0] = {"intake", BoundaryType::opening, {x_min}, {}, {8e-4}};
  scene.boundaries[1].type = BoundaryType::opening;
  Simulation simulation = start(scene);
  simulation.advance(12000);
  EXPECT_NEAR(of_boundary(simulation, 0).flow_rate / 4 / std::sqrt(2 * 8e-4), 1, 0.01);
}

TEST_P(Patch, ThreeOutletsEachHoldTheirPressure) {
  Scene scene = room({12, 9, 8}, 0.02);
  scene.boundaries.push_back({.name = "low",
                              .type = BoundaryType::outlet,
                              .faces = {x_max},
                              .pressure = {-3e-4},
                              .within = box_mesh({{11, 1, 1}, {13, 4, 4}})});
  scene.boundaries.push_back({.name = "high",
                              .type = BoundaryType::outlet,
                              .faces = {x_max},
                              .pressure = {2e-4},
                              .within = box_mesh({{11, 6, 1}, {13, 8, 4}})});
  Simulation simulation = start(scene);
  simulation.advance(15000);
  for (const int index : {1, 2, 3})
    EXPECT_NEAR(of_boundary(simulation, index).mean_pressure(), scene.boundaries[index].pressure.constant,
                3e-6);
}

TEST_P(Patch, FlowsAndPressuresFollowTheirFormulasInTime) {
  const auto pulse = [](double time) { return 1 + 0.5 * std::sin(2 * pi * time / 700); };
  const auto of_time = [](auto function) {
    return Profile{.of_time = [=](std::span<const double> times) {
      std::vector<double> values;
      for (const double time : times) values.push_back(function(time));
      return values;
    }};
  };
  Scene scene = room({12, 9, 8}, 0.02);
  scene.time.ramp = 0;
  scene.boundaries[0].flow_rate = of_time([=](double time) { return 0.2 * pulse(time); });
  scene.boundaries[1].pressure = of_time([](double time) { return time < 1000 ? 0 : 1e-3; });
  scene.boundaries.push_back({"floor", BoundaryType::inlet, {z_min}});
  scene.boundaries[2].velocity[2].of_space_and_time = [=](std::span<const Vec3> points, double time) {
    return varying([&](const Vec3& p) { return 1e-4 * p[0] * pulse(time); }).at(points);
  };
  Simulation simulation = start(scene);
  for (const int steps : {0, 5, 250, 1, 300, 77, 2500}) {
    simulation.advance(steps);
    // It is the mean over a step round that time, of which the first has only its later half.
    EXPECT_NEAR(of_boundary(simulation, 0).flow_rate / (0.2 * pulse(simulation.time())), 1,
                steps == 0 ? 1e-3 : 1e-5);
    EXPECT_NEAR(of_boundary(simulation, 2).flow_rate / (1e-4 * 72 * 9 * pulse(simulation.time())), 1, 3e-3);
  }
  double pressure = 0;
  for (int look = 0; look < 70; ++look) {
    simulation.advance(10);
    pressure += of_boundary(simulation, 1).mean_pressure() / 70;
  }
  EXPECT_NEAR(pressure, 1e-3, 5e-5);
}

TEST_P(Patch, EqualSupplyAndExtractKeepThePressureForAMillionSteps) {
  Scene scene = lattice_box({4, 3, 3}, 1e-3);
  scene.boundaries = {flow("supply", BoundaryType::inlet, x_min, {{-1, 0, 1}, {1, 2, 3}}, 0.1),
                      flow("extract", BoundaryType::outlet, x_max, {{3, 1, 0}, {5, 3, 3}}, 0.11)};
  EXPECT_THAT([&] { start(scene); }, ThrowsMessage<SetupError>(HasSubstr("a net -0.01 m3/s")));
  scene.boundaries[1].flow_rate = Profile{0.10001};
  Simulation simulation = start(scene);
  simulation.advance(1'000'000);
  // The air has been changed 2800 times, and its dynamic pressure is 1e-3 of its density.
  EXPECT_NEAR(simulation.air_totals().mass / 36, 1, 1e-3);
}

TEST_P(Patch, TorqueBetweenCylindersIsCouettes) {
  const double inner = 8.2;
  const double outer = 17.4;
  Scene scene = lattice_box({38, 38, 1}, 0.1);
  scene.domain.periodic = {false, false, true};
  scene.parts = {{"rotor", cylinder_mesh({19, 19, -1}, {19, 19, 2}, inner, 0, 1e-3)},
                 {"stator", cylinder_mesh({19, 19, -1}, {19, 19, 2}, 30, outer, 1e-3)}};
  scene.boundaries = {
      {.name = "rotor", .parts = {{0, ""}}, .rotation = Rotation{{19, 19, 0}, {0, 0, 2}, {0.003}}}};
  Simulation simulation = start(scene);
  simulation.advance(2500);
  const double torque = 4 * pi * 0.1 * 0.003 / (1 / (inner * inner) - 1 / (outer * outer));
  EXPECT_NEAR(simulation.surface_integrals()[surface_of_part(0)].moment_about({19, 19, 0})[2] / torque, -1,
              0.02);
  EXPECT_NEAR(simulation.surface_integrals()[surface_of_part(1)].moment_about({19, 19, 0})[2] / torque, 1,
              0.02);
}

TEST_P(Patch, TouchingBodiesFeelNoForceInStillAir) {
  Scene scene = lattice_box({16, 12, 10}, 1e-4);
  scene.parts = {{"cube", box_mesh({{3, 3, 0}, {8.4, 8, 5.3}})},
                 {"sunk", box_mesh({{6, 5, 3}, {11, 9.7, 7.5}})}};
  Simulation simulation = start(scene);
  simulation.advance(50);
  for (const int part : {0, 1})
    EXPECT_EQ(length(simulation.surface_integrals()[surface_of_part(part)].force), 0);
}

TEST_P(Patch, EmptyTunnelFromRestDoesNotRing) {
  Simulation simulation = start(lattice_tunnel({200, 8, 8}, 1e-6, 0.05));
  simulation.advance(3 * 4000);
  for (int look = 0; look < 20; ++look) {
    simulation.advance(70);
    EXPECT_LT(std::abs(of_boundary(simulation, 0).mean_pressure()), 0.01 * 0.05 * 0.05 / 2);
  }
}

}  // namespace
}  // namespace lbm::test
