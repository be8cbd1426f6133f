// Levels whose sides are staircases.
#include <numbers>

#include "solver/monitors/field_reader.hpp"
#include "solver/monitors/scalar_budgets.hpp"
#include "tests/support/scenes.hpp"

namespace lbm::test {
namespace {

class Levels : public OnDevice {};
LBM_TEST_ON(Levels, "cpu", "gpu");

Scene periodic_box(const Triple<int>& cells, double viscosity) {
  Scene scene = lattice_box(cells, viscosity);
  scene.domain.periodic = {true, true, true};
  return scene;
}

struct AirCell {
  Vec3 centre;
  /// In cells of the coarsest level.
  double volume;
  Sample sample;
};

std::vector<AirCell> air_of(const Simulation& simulation) {
  std::vector<AirCell> air;
  for (const Level& level : simulation.levels()) {
    const Block& block = level.block();
    const CellSet own = level.voxels().own_active();
    const std::vector<Cell> cells = own.cells();
    level.select(own.runs(), block.origin, [&](const Selection& some, Index first) {
      level.read(some, [&](Index done, std::span<const Sample> samples) {
        for (Index i = 0; i < std::ssize(samples); ++i)
          air.push_back(
              {block.lattice.centre(cells[first + done + i]), block.lattice.volume_share(), samples[i]});
      });
    });
  }
  return air;
}

double rms_error(const Simulation& simulation, const std::function<Vec3(const Vec3&)>& exact) {
  double sum = 0;
  double volume = 0;
  for (const AirCell& cell : air_of(simulation)) {
    sum += cell.volume * std::pow(length(cell.sample.velocity - exact(cell.centre)), 2);
    volume += cell.volume;
  }
  return std::sqrt(sum / volume);
}

double largest_error(const Simulation& simulation, const Vec3& exact) {
  double largest = 0;
  for (const AirCell& cell : air_of(simulation))
    largest = worse_error(largest, length(cell.sample.velocity - exact));
  return largest;
}

/// For each cell of the coarsest level.
std::array<double, 4> mass_and_momentum(const Simulation& simulation) {
  std::array<double, 4> sums{};
  for (const Level& level : simulation.levels()) {
    const double share = level.block().lattice.volume_share() / simulation.setup().domain.cell_count();
    level.select(level.voxels().own_active().runs(), level.block().origin, [&](const Selection& some, Index) {
      level.read_populations(some, [&](Index, std::span<const double> populations) {
        for (Index n = 0; n < std::ssize(populations); ++n) {
          const auto direction = static_cast<int>(n * direction_count / std::ssize(populations));
          for (int k = 0; k < 4; ++k)
            sums[k] += share * populations[n] * (k < 3 ? component(direction, k) : 1);
        }
      });
    });
  }
  return sums;
}

void stir(Scene& scene, double speed, const Vec3& wave) {
  for (int axis = 0; axis < 3; ++axis)
    scene.initial.velocity[axis] =
        varying([=](const Vec3& p) { return speed * std::sin(axis + (1 + axis) * dot(p, wave)); });
}

TEST_P(Levels, UniformStreamStaysUniform) {
  const Vec3 stream{0.05, 0.03, -0.02};
  Scene scene = periodic_box({16, 14, 12}, 1e-6);
  scene.initial.velocity = uniform(stream);
  std::vector<Scene> scenes;
  for (const LevelShape shape : level_shapes) scenes.push_back(with_level(scene, shape));
  scene.refinements = {{.name = "corner", .level = 3, .shape = sphere_mesh({0.3, 13.8, 0.2}, 0.6, 0.01)}};
  scenes.push_back(scene);
  for (const Scene& each : scenes) {
    Simulation simulation = start(each);
    simulation.advance(30);
    EXPECT_LT(largest_error(simulation, stream), (is_compact() ? 1e-3 : 1e-5) * length(stream));
  }
}

TEST_P(Levels, StreamOverABeltStaysUniformFromInletToOutlet) {
  const Vec3 stream{0.05, 0, 0};
  for (const double viscosity : {1e-2, 1e-6}) {
    Scene scene = lattice_tunnel({20, 12, 10}, viscosity, stream[0]);
    scene.boundaries.back().faces = {y_min, y_max, z_max};
    scene.boundaries.push_back({.name = "belt", .faces = {z_min}, .velocity = uniform(stream)});
    scene.initial.velocity = uniform(stream);
    Simulation simulation = start(with_level(scene, LevelShape::diagonal_band));
    simulation.advance(200);
    EXPECT_LT(largest_error(simulation, stream), 0.01 * stream[0]) << viscosity;
    const std::vector<SurfaceIntegrals> passed = simulation.surface_integrals();
    EXPECT_NEAR(passed[x_min].flow_rate / (120 * stream[0]), 1, 1e-4);
    EXPECT_NEAR(passed[x_max].flow_rate / (120 * stream[0]), -1, 2e-3);
  }
}

TEST_P(Levels, DriftingVorticesConvergeAtSecondOrder) {
  for (const LevelShape shape : level_shapes) {
    const auto error_at = [&](int cells) {
      constexpr double viscosity = 0.004;
      const double speed = 1.28 / cells;
      const double wave = 2 * std::numbers::pi / cells;
      const Vec3 drift{speed, speed / 2, 0};
      const auto exact = [=](const Vec3& point, double time) {
        const Vec3 p = wave * (point - time * drift);
        return drift + speed * std::exp(-2 * viscosity * wave * wave * time) *
                           Vec3{std::sin(p[0]) * std::cos(p[1]), -std::cos(p[0]) * std::sin(p[1]), 0};
      };
      Scene scene = periodic_box({cells, cells, 1}, viscosity);
      for (const int axis : {0, 1})
        scene.initial.velocity[axis] = varying([=](const Vec3& p) { return exact(p, 0)[axis]; });
      scene.initial.pressure = varying([=](const Vec3& p) {
        return speed * speed / 4 * (std::cos(2 * wave * p[0]) + std::cos(2 * wave * p[1]));
      });
      Simulation simulation = start(with_level(scene, shape));
      simulation.advance(cells * cells / 4);
      return rms_error(simulation, [&](const Vec3& p) { return exact(p, simulation.time()); }) / speed;
    };
    const double order = std::log2(error_at(32) / error_at(64));
    RecordProperty("order_" + std::to_string(static_cast<int>(shape)), std::to_string(order));
    EXPECT_GT(order, 1.8);
  }
}

TEST_P(Levels, TurbulenceKeepsItsMassAndMomentum) {
  for (const LevelShape shape : level_shapes) {
    Scene scene = periodic_box({12, 12, 12}, 1e-6);
    stir(scene, 0.05, {0.5, 1, 0.3});
    Simulation simulation = start(with_level(scene, shape));
    const std::array<double, 4> before = mass_and_momentum(simulation);
    simulation.advance(100);
    const std::array<double, 4> after = mass_and_momentum(simulation);
    for (std::size_t n = 0; n < after.size(); ++n)
      EXPECT_NEAR(after[n], before[n], is_compact() ? 1e-6 : 1e-7);
  }
}

TEST_P(Levels, ModelledWallsFeelTheMomentumThatTheAirLoses) {
  Scene scene = lattice_box({32, 1, 16}, 1e-6);
  scene.domain.periodic = {true, true, false};
  scene.initial.velocity = uniform({0.06, 0, 0});
  Simulation simulation = start(with_level(scene, LevelShape::diagonal_band));
  simulation.advance(600);
  const double before = mass_and_momentum(simulation)[0];
  double impulse = 0;
  for (int step = 0; step < 300; ++step) {
    for (const int face : {z_min, z_max}) impulse += simulation.surface_integrals()[face].force[0];
    simulation.advance(1);
  }
  EXPECT_NEAR(impulse / (32 * 16 * (before - mass_and_momentum(simulation)[0])), 1, 0.02);
}

class StillAir : public OnDevice {
 protected:
  void expect_noise_to_fall(Index steps) const {
    for (const LevelShape shape : level_shapes) {
      Scene scene = periodic_box({12, 12, 12}, 1e-6);
      stir(scene, 1e-4, {1234.5, 678.9, 4321.1});
      Simulation simulation = start(with_level(scene, shape));
      const auto noise = [&] { return rms_error(simulation, [](const Vec3&) { return Vec3{}; }); };
      const double first = noise();
      simulation.advance(steps / 2);
      const double halfway = noise();
      simulation.advance(steps / 2);
      RecordProperty("left_" + std::to_string(static_cast<int>(shape)), std::to_string(noise() / first));
      EXPECT_LT(noise(), std::min(first, 1.05 * halfway));
    }
  }
};
LBM_TEST_ON(StillAir, "cpu", "gpu");

TEST_P(StillAir, MakesNoWindAtAnInterface) { expect_noise_to_fall(1000); }

// It takes minutes: ask for it with --gtest_also_run_disabled_tests.
TEST_P(StillAir, DISABLED_MakesNoWindAtAnInterfaceForLong) { expect_noise_to_fall(100'000); }

/// The faces of an interface are of first order, and all others of second.
TEST_P(Levels, ACarriedScalarConvergesFasterThanAtFirstOrder) {
  for (const LevelShape shape : level_shapes) {
    // Once round the box.
    const auto error_at = [&](int cells) {
      const double wave = 2 * std::numbers::pi / cells;
      Scene scene = periodic_box({cells, cells, 1}, 1e-6);
      scene.initial.velocity = uniform({0.08, 0.08, 0});
      scene.scalars = {{"dye", 1e-6}};
      scene.initial.scalars = {
          {"dye", varying([=](const Vec3& p) { return std::sin(wave * p[0]) * std::sin(wave * p[1]); })}};
      Simulation simulation = start(with_level(scene, shape));
      const auto values = [&] {
        std::vector<CellSet> sets;
        for (const Voxels& voxels : simulation.voxel_levels()) sets.push_back(voxels.own_active());
        const FieldReader reader(simulation, sets);
        std::vector<float> all(reader.count());
        reader.read_scalar(0, false, all.data());
        return all;
      };
      const std::vector<float> first = values();
      simulation.advance(cells * 25 / 2);
      double sum = 0;
      for (std::size_t i = 0; const float value : values()) sum += std::abs(value - first[i++]);
      return sum / static_cast<double>(first.size());
    };
    const double order = std::log2(error_at(24) / error_at(48));
    RecordProperty("order_" + std::to_string(static_cast<int>(shape)), std::to_string(order));
    EXPECT_GT(order, 1.1);
  }
}

TEST_P(Levels, SealedHeatedRoomKeepsItsMassAndItsHeat) {
  for (const LevelShape shape : level_shapes) {
    Scene scene = lattice_box({14, 12, 12}, 1e-5);
    scene.heat = {{0, 0, -1e-3}, 0.1};
    scene.scalars = {{temperature_name, 1e-4, false, 20}, {"even", 1e-4}};
    scene.initial.scalars = {{"even", {3}}};
    scene.parts = {{"stove", sphere_mesh({4.2, 5, 3.1}, 2.3, 0.01)}};
    scene.boundaries = {{.name = "warm", .parts = {{0, ""}}, .heat = {{WallHeat::Kind::temperature, {24}}}},
                        {.name = "cold", .faces = {z_max}, .heat = {{WallHeat::Kind::temperature, {19}}}}};
    Simulation simulation = start(with_level(scene, shape));
    const double mass = simulation.air_totals().mass;
    simulation.advance(240);
    EXPECT_GT(simulation.air_totals().max_speed, 0.002);
    // What slips through modelled walls is taken back two steps later.
    EXPECT_NEAR(simulation.air_totals().mass / mass, 1, 1e-5);
    const std::vector<ScalarBudget> budgets = read_budgets(simulation);
    double brought = 0;
    double moved = 0;
    for (const ScalarBudget::Entry& entry : budgets[0].entries) {
      brought += entry.total;
      moved += std::abs(entry.total);
    }
    EXPECT_NEAR(budgets[0].amount / moved, brought / moved, 1e-4);
    EXPECT_GE(budgets[0].lowest, 19);
    EXPECT_LE(budgets[0].highest, 24);
    EXPECT_NEAR(budgets[1].lowest, 3, 1e-4);
    EXPECT_NEAR(budgets[1].highest, 3, 1e-4);
  }
}

}  // namespace
}  // namespace lbm::test
