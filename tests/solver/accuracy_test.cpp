// Small flows whose answers come from theory or from published computations.
#include <numbers>

#include "solver/monitors/point_sampler.hpp"
#include "tests/support/scenes.hpp"

namespace lbm::test {
namespace {

using std::numbers::pi;

class Accuracy : public OnDevice {
 protected:
  double pipe_error(double radius) const;
};
LBM_TEST_ON(Accuracy, "cpu", "gpu");

TEST_P(Accuracy, ShearWaveDecaysAtTheSetViscosityWhileTheMeanFlowCarriesIt) {
  for (const double viscosity : {1e-4, 1e-2, 0.1}) {
    const double k = 2 * pi / 64;
    Scene scene = lattice_box({2, 64, 1}, viscosity);
    scene.domain.periodic = {true, true, true};
    scene.initial.velocity = {
        varying([k](const Vec3& p) { return 0.015 * std::sin(k * p[1]); }), {0.045}, {}};
    Simulation simulation = start(scene);
    const auto wave_energy = [&] { return simulation.air_totals().kinetic_energy - 0.045 * 0.045 / 2; };
    const double at_start = wave_energy();
    simulation.advance(std::min<Index>(20'000, std::lround(100 / viscosity)));
    EXPECT_NEAR(std::log(at_start / wave_energy()) / (2 * k * k * simulation.time()) / viscosity, 1, 0.005)
        << viscosity;
  }
}

// The 512^3 spectral simulation of van Rees, Leonard, Pullin and Koumoutsakos (2011), Re 1600.
TEST_P(Accuracy, TaylorGreenVortexFollowsTheDirectSimulation) {
  Scene scene{.fluid = {1, 1.0 / 1600},
              .domain = {.cell_size = pi / 32, .cells = {32, 32, 32}},
              .boundaries = {{"symmetry", BoundaryType::slip, {x_min, x_max, y_min, y_max, z_min, z_max}}},
              .time = {.end = 20, .step = 0.005}};
  scene.initial = {{varying([](const Vec3& p) { return std::sin(p[0]) * std::cos(p[1]) * std::cos(p[2]); }),
                    varying([](const Vec3& p) { return -std::cos(p[0]) * std::sin(p[1]) * std::cos(p[2]); }),
                    {}},
                   varying([](const Vec3& p) {
                     return (std::cos(2 * p[0]) + std::cos(2 * p[1])) * (std::cos(2 * p[2]) + 2) / 16;
                   })};
  Simulation simulation = start(scene);
  for (const double expected : {0.12151, 0.09829, 0.05444, 0.03251}) {
    simulation.advance(800);
    EXPECT_NEAR(simulation.air_totals().kinetic_energy, expected, 0.035 * 0.125) << simulation.time();
  }
}

/// The error in velocity against Hagen-Poiseuille flow, in a pipe that lies off the grid's symmetry.
double Accuracy::pipe_error(double radius) const {
  const int side = static_cast<int>(2 * radius) + 4;
  const double viscosity = 0.02;
  const double peak = 0.2 / radius;
  const Vec3 centre{0, side / 2.0 + 0.13, side / 2.0 - 0.29};
  Scene scene = lattice_box({1, side, side}, viscosity);
  scene.precision = Precision::double_precision;
  scene.domain.periodic = {true, false, false};
  scene.domain.air_at = centre;
  scene.domain.acceleration = {4 * viscosity * peak / (radius * radius), 0, 0};
  scene.parts = {{"pipe", cylinder_mesh(centre - Vec3{5, 0, 0}, centre + Vec3{5, 0, 0}, radius, 0, 1e-4)}};
  const auto theory = [=](const Vec3& p) {
    return peak * (1 - (std::pow(p[1] - centre[1], 2) + std::pow(p[2] - centre[2], 2)) / (radius * radius));
  };
  scene.initial.velocity[0] = varying(theory);
  Simulation simulation = start(scene);
  simulation.advance(std::lround(radius * radius / viscosity));

  const double driving_force = simulation.air_totals().mass * scene.domain.acceleration[0];
  EXPECT_NEAR(simulation.surface_integrals()[surface_of_part(0)].force[0] / driving_force, 1, 1e-3);
  std::vector<Sample> expected;
  for (Index n = 0; n < scene.grid().count(); ++n) {
    expected.push_back(
        {0, {std::max(0.0, theory(scene.domain.lattice().centre(scene.grid().box().cell(n)))), 0, 0}});
  }
  return relative_difference(samples_of(simulation), expected);
}

TEST_P(Accuracy, CurvedWallsConvergeAtSecondOrder) {
  const double coarse = pipe_error(4);
  const double fine = pipe_error(16);
  EXPECT_LT(fine, 0.005);
  EXPECT_GT(std::log(coarse / fine) / std::log(4), 1.8);
}

// Two layers, one in K17's range and one beyond it, and a force that varies across them. With the shear
// stress tau(z) = tau(0) - a z^2 / 2, the velocity is the integral of tau over the viscosity.
TEST_P(Accuracy, ViscosityAndForceMayDifferFromCellToCell) {
  constexpr double height = 32;
  constexpr double a = 1e-6;
  const auto viscosity = [](double z) { return z < height / 2 ? 0.02 : 0.08; };
  Scene scene = lattice_box({3, 2, 32}, 0.02);
  scene.domain.periodic = {true, true, false};
  scene.boundaries = {{"top", BoundaryType::slip, {z_max}}};
  scene.sources = {varying([&](const Vec3& p) { return viscosity(p[2]) - 0.02; }),
                   {{{}, varying([](const Vec3& p) { return a * p[2] / height; }), {}}}};
  const auto integral = [](double z) { return a / (2 * height) * (height * height * z - z * z * z / 3); };
  const auto theory = [&](const Vec3& p) {
    const double lower = std::min(p[2], height / 2);
    return integral(lower) / 0.02 + (integral(p[2]) - integral(lower)) / 0.08;
  };
  scene.initial.velocity[1] = varying(theory);
  Simulation simulation = start(scene);
  simulation.advance(30'000);
  std::vector<Sample> expected;
  for (int n = 0; n < 6 * 32; ++n)
    expected.push_back({0, {0, theory(scene.domain.lattice().centre({0, 0, n / 6})), 0}});
  EXPECT_LT(relative_difference(samples_of(simulation), expected), 2e-3);
  EXPECT_NEAR(simulation.surface_integrals()[z_min].force[1] / (6 * a * height / 2), 1, 1e-3);
}

TEST_P(Accuracy, CouetteFlowHasTheRightStressOnBothWalls) {
  Scene scene = lattice_box({3, 2, 10}, 0.05);
  scene.domain.periodic = {true, true, false};
  scene.boundaries = {{"lid", BoundaryType::wall, {z_max}, uniform({0.03, 0.04, 0})}};
  Simulation simulation = start(scene);
  simulation.advance(3000);
  const Vec3 force = (0.05 * 6 / 10) * Vec3{0.03, 0.04, 0};
  const std::vector<SurfaceIntegrals> walls = simulation.surface_integrals();
  for (const int axis : {0, 1}) {
    EXPECT_NEAR(walls[z_min].force[axis] / force[axis], 1, 1e-4);
    EXPECT_NEAR(walls[z_max].force[axis] / force[axis], -1, 1e-4);
  }
}

TEST_P(Accuracy, BallInAirUnderGravityFeelsItsBuoyancyAtItsCentre) {
  Scene scene = lattice_box({20, 20, 20}, 0.1);
  const Vec3 centre{9.2, 10.4, 10.1};
  scene.domain.acceleration = {0, 0, -1e-5};
  scene.parts = {{"ball", sphere_mesh(centre, 6, 1e-3)}};
  Simulation simulation = start(scene);
  simulation.advance(1500);
  const SurfaceIntegrals ball = simulation.surface_integrals()[surface_of_part(0)];
  EXPECT_NEAR(ball.force[2] / (1e-5 * 4 * pi / 3 * 216), 1, 0.02);
  EXPECT_LT(length(ball.moment_about(centre)), 0.05 * ball.force[2]);
}

// Schaefer and Turek (1996), case 2D-1, at ten cells per diameter.
TEST_P(Accuracy, CylinderInAChannelHasThePublishedDrag) {
  const Profile parabola =
      varying([](const Vec3& p) { return 4 * 0.3 * p[1] * (0.41 - p[1]) / (0.41 * 0.41); });
  Simulation simulation =
      start({.fluid = {1, 1e-3},
             .domain = {.cell_size = 0.01, .cells = {220, 41, 1}, .periodic = {false, false, true}},
             .parts = {{"rod", cylinder_mesh({0.2, 0.2, -1}, {0.2, 0.2, 1}, 0.05, 0, 1e-5)}},
             .boundaries = {{"feed", BoundaryType::inlet, {x_min}, {parabola, {}, {}}},
                            {"drain", BoundaryType::outlet, {x_max}}},
             .time = {.end = 25}});
  run_to_end(simulation);
  const std::vector<SurfaceIntegrals> patches = simulation.surface_integrals();
  EXPECT_NEAR(patches[surface_of_part(0)].force[0] / (0.5 * 0.2 * 0.2 * 0.1 * 0.01) / 5.5795, 1, 0.03);
  EXPECT_NEAR(patches[x_min].flow_rate / 8.2e-4, 1, 1e-6);
  EXPECT_NEAR(patches[x_max].flow_rate / 8.2e-4, -1, 0.005);
  const auto taps = PointSampler(simulation, {{0.15, 0.2, 0.005}, {0.25, 0.2, 0.005}}).read();
  EXPECT_NEAR((taps[0].value().pressure - taps[1].value().pressure) / 0.11752, 1, 0.08);
}

// The grid-converged extremes on the centre lines of the square cavity at Re 100.
TEST_P(Accuracy, LidDrivenCavityHasThePublishedVelocitiesAndKeepsItsMass) {
  Simulation simulation =
      start({.fluid = {1, 1e-2},
             .domain = {.cell_size = 1.0 / 32, .cells = {32, 1, 32}, .periodic = {false, true, false}},
             .boundaries = {{"lid", BoundaryType::wall, {z_max}, uniform({1, 0, 0})}},
             .time = {.end = 20}});
  run_to_end(simulation);
  Bounds extremes;
  for (int i = 0; i < 32; ++i) {
    const double s = (i + 0.5) / 32;
    const auto readings = PointSampler(simulation, {{0.5, 0, s}, {s, 0, 0.5}}).read();
    extremes.take_in(Vec3{readings[0].value().velocity[0], 0, readings[1].value().velocity[2]});
  }
  EXPECT_NEAR(extremes.min[0] / -0.21404, 1, 0.03);
  EXPECT_NEAR(extremes.max[2] / 0.17957, 1, 0.03);
  EXPECT_NEAR(extremes.min[2] / -0.25380, 1, 0.03);
  EXPECT_NEAR(simulation.air_totals().mass / simulation.air_volume(), 1, 1e-6);
}

TEST_P(Accuracy, TotalPressureHoldsUpToTheWallOfABallInRealAir) {
  Scene scene = lattice_tunnel({64, 22, 22}, 1e-6, 0.05);
  scene.parts = {{"ball", sphere_mesh({27.8, 0, 0}, 8, 1e-3)}};
  Simulation simulation = start(scene);
  simulation.advance(1800);
  const std::vector<Sample> samples = samples_of(simulation);
  const auto total = [&](int x) {
    return samples[x].pressure + dot(samples[x].velocity, samples[x].velocity) / 2;
  };
  EXPECT_NEAR((total(19) - total(5)) / (0.05 * 0.05 / 2), 0, 0.05);
}

// Johnson and Patel (1999), Re 100. A quarter of the sphere, at ten cells per diameter.
TEST_P(Accuracy, SphereHasThePublishedDrag) {
  Scene scene = lattice_tunnel({112, 36, 36}, 0.1 * 10 / 100, 0.1);
  scene.parts = {{"ball", sphere_mesh({40, 0, 0}, 5, 1e-3)}};
  scene.initial.velocity = uniform({0.1, 0, 0});
  Simulation simulation = start(scene);
  simulation.advance(2500);
  const double drag = 4 * simulation.surface_integrals()[surface_of_part(0)].force[0];
  EXPECT_NEAR(drag / (0.5 * 0.1 * 0.1 * pi * 25) / 1.087, 1, 0.07);
}

}  // namespace
}  // namespace lbm::test
