// The step itself: against the plain implementation, between devices, and on grids of every shape.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "tests/support/plain_lbm.hpp"
#include "tests/support/scenes.hpp"

namespace lbm::test {
namespace {

class Step : public OnDevice {
 protected:
  double largest_difference_from_plain(Precision precision, const Triple<int>& cells,
                                       const Triple<bool>& mirrored) const;
  void expect_same_as_baseline(const Scene& scene, Index steps, double tolerance) const;
};
LBM_TEST_ON(Step, "baseline", "avx2", "avx512", "gpu");

/// Rough, so that a value in the wrong place shows.
Sample rough_sample(Index n) {
  const auto wave = [n](double frequency) { return std::sin(frequency * static_cast<double>(n + 1)); };
  return {0.003 * wave(1.3), {0.03 + 0.02 * wave(2.1), 0.02 * wave(0.7), 0.02 * wave(3.9)}};
}

void roughen(Simulation& simulation) {
  simulation.base_level().write(Selection::of(simulation.block().own),
                                [](Index first, std::span<Sample> samples) {
                                  for (Sample& sample : samples) sample = rough_sample(first++);
                                });
}

double Step::largest_difference_from_plain(Precision precision, const Triple<int>& cells,
                                           const Triple<bool>& mirrored) const {
  Scene scene = lattice_box(cells, 2e-3);
  scene.precision = precision;
  scene.time.steps = 4;
  scene.domain.acceleration = {1e-4, -2e-4, 3e-4};
  scene.boundaries = {{"mirrors", BoundaryType::slip}};
  for (int axis = 0; axis < 3; ++axis) {
    scene.domain.periodic[axis] = !mirrored[axis];
    if (mirrored[axis])
      scene.boundaries[0].faces.insert(scene.boundaries[0].faces.end(), {2 * axis, 2 * axis + 1});
  }
  Simulation simulation = start(scene);
  roughen(simulation);
  run_to_end(simulation);

  const Index count = scene.grid().count();
  plain::Box box{cells, mirrored, {}};
  for (Index n = 0; n < count; ++n) {
    const Sample sample = rough_sample(n);
    box.f.push_back(
        plain::equilibrium(1 + 3 * sample.pressure, sample.velocity - 0.5 * scene.domain.acceleration));
  }
  for (int step = 0; step < 4; ++step) box.step(2e-3, scene.domain.acceleration);

  if (is_compact()) {
    for (plain::Populations& f : box.f) f = plain::up_to_third_order(f);
  }

  double largest = 0;
  simulation.base_level().read_populations(
      Selection::of(scene.grid().box()), [&](Index first, std::span<const double> piece) {
        const Index in_piece = std::ssize(piece) / direction_count;
        for (Index i = 0; i < std::ssize(piece); ++i) {
          largest = worse_error(largest, piece[i] - box.f[first + i % in_piece][i / in_piece]);
        }
      });
  return largest;
}

TEST_P(Step, MatchesThePlainImplementation) {
  const std::vector<std::pair<Triple<int>, Triple<bool>>> boxes{{{4, 3, 1}, {}},
                                                                {{1, 1, 2}, {true, false, true}},
                                                                {{17, 3, 4}, {false, true, false}},
                                                                {{16, 2, 3}, {true, true, true}},
                                                                {{33, 17, 2}, {true, false, true}},
                                                                {{530, 1, 1}, {}},
                                                                {{513, 1, 1}, {true, false, false}}};
  for (const auto& [cells, mirrored] : boxes) {
    SCOPED_TRACE(fmt::format("{}", fmt::join(cells, " x ")));
    // On this rough a field, the third order is near 1e-2, and the compact layout rounds it to 2e-7.
    EXPECT_LT(largest_difference_from_plain(Precision::single_precision, cells, mirrored),
              is_compact() ? 2e-7 : 3e-8);
    if (is_compact()) continue;
    EXPECT_LT(largest_difference_from_plain(Precision::double_precision, cells, mirrored), 1e-14);
  }
}

/// Compares fields and totals with those of the distributions layout on the CPU's narrowest instruction set.
void Step::expect_same_as_baseline(const Scene& scene, Index steps, double tolerance) const {
  const std::unique_ptr<Device> baseline = open_cpu("baseline");
  Scene plainest = scene;
  plainest.layout = Layout::distributions;
  Simulation reference(plainest, *baseline);
  Simulation simulation = start(scene);
  for (Simulation* each : {&reference, &simulation}) {
    if (scene.boundaries.empty()) roughen(*each);
    each->advance(steps);
  }
  EXPECT_LT(relative_difference(samples_of(simulation), samples_of(reference)), tolerance);
  const AirTotals air = reference.air_totals();
  EXPECT_NEAR(simulation.air_totals().kinetic_energy / air.kinetic_energy, 1, tolerance);
  EXPECT_NEAR(simulation.air_totals().max_speed / air.max_speed, 1, 10 * tolerance);
  EXPECT_NEAR(simulation.air_totals().mass / air.mass, 1, tolerance);
  const std::vector<SurfaceIntegrals> expected = reference.surface_integrals();
  const std::vector<SurfaceIntegrals> actual = simulation.surface_integrals();
  for (std::size_t patch = 0; patch < expected.size(); ++patch) {
    const double scale = tolerance * (1 + expected[patch].area) * air.max_speed;
    EXPECT_LE(length(actual[patch].force - expected[patch].force), scale) << patch;
    EXPECT_NEAR(actual[patch].flow_rate, expected[patch].flow_rate, scale) << patch;
  }
}

TEST_P(Step, AgreesWithTheBaselineAroundObstacles) {
  Scene scene = obstacle_course({37, 29, 23});
  expect_same_as_baseline(scene, 100, is_compact() ? 1e-5 : 3e-6);
  scene.sources = {varying([](const Vec3& p) { return 1e-3 * p[0]; }),
                   {varying([](const Vec3& p) { return 1e-5 * std::sin(p[2]); }), {1e-5}, {}}};
  expect_same_as_baseline(scene, 21, is_compact() ? 1e-5 : 3e-6);
  if (is_compact()) return;
  scene.precision = Precision::double_precision;
  // The wall model computes in single precision.
  scene.models_walls = false;
  expect_same_as_baseline(scene, 21, 1e-13);
}

// With no stream to swell the norm, and with shear layers thinner than a cell.
TEST_P(Step, AgreesWithTheBaselineFromRestInRealAir) {
  Scene scene = obstacle_course({37, 19, 17});
  scene.fluid.kinematic_viscosity = 1e-5;
  scene.initial = {};
  expect_same_as_baseline(scene, 100, 1e-5);
  scene.parts.clear();
  scene.boundaries = {scene.boundaries.back()};
  // The hardest case for the compact layout: the third order follows the lid, while the air has barely moved.
  expect_same_as_baseline(scene, 100, is_compact() ? 2e-5 : 1e-6);
}

TEST_P(Step, AgreesWithTheBaselineOnGridsOfEveryShape) {
  for (const Triple<int>& cells :
       {Triple<int>{2, 2, 70000}, {70000, 2, 2}, {2, 70000, 2}, {129, 129, 129}, {37, 29, 23}, {4, 3, 1}}) {
    SCOPED_TRACE(fmt::format("{}", fmt::join(cells, " x ")));
    Scene scene = lattice_box(cells, 1e-2);
    scene.domain.periodic = {cells[0] != 2, false, true};
    expect_same_as_baseline(scene, 3, is_compact() ? 1e-5 : 1e-6);
  }
}

// Rows of just over a warp, and a last group of few rows, let a GPU's threads drift apart.
TEST_P(Step, TotalsAreTheSumsOverTheCells) {
  for (const Triple<int>& cells : {Triple<int>{37, 3, 1}, {37, 29, 23}, {37, 14, 23}, {69, 9, 2}}) {
    Simulation simulation = start(lattice_box(cells, 1e-2));
    roughen(simulation);
    double energy = 0;
    double mass = 0;
    for (const Sample& sample : samples_of(simulation)) {
      energy += dot(sample.velocity, sample.velocity) / 2 / simulation.cell_count();
      mass += 1 + 3 * sample.pressure;
    }
    EXPECT_NEAR(simulation.air_totals().kinetic_energy / energy, 1, 1e-6);
    EXPECT_NEAR(simulation.air_totals().mass, mass, 1e-4);
  }
}

TEST_P(Step, GivesTheSameBitsHoweverTheStepsAreGrouped) {
  Simulation at_once = start(obstacle_course({21, 13, 11}));
  Simulation bit_by_bit = start(obstacle_course({21, 13, 11}));
  at_once.advance(40);
  for (const int steps : {1, 18, 2, 19}) {
    bit_by_bit.advance(steps);
    bit_by_bit.air_totals();
    bit_by_bit.surface_integrals();
  }
  EXPECT_EQ(relative_difference(samples_of(bit_by_bit), samples_of(at_once)), 0);
}

TEST_P(Step, SweepsOfSeparateRowsMakeOneWholeSweep) {
  const Grid grid{{19, 7, 5},
                  {Side::closed, Side::mirror, Side::periodic, Side::periodic, Side::mirror, Side::closed}};
  const Kernels& kernels =
      device().kernels()[static_cast<int>(is_compact() ? Storage::compact : Storage::distributions_single)];
  const CellMap cells{grid};
  const Buffer<CellGroup> groups(device(), cells.group_count());
  const Buffer<Clock> clock(device(), 1);
  const Buffer<char> before(device(), kernels.field_bytes(cells));
  Queue queue = device().queue();
  queue.scratch_bytes_per_thread = round_up<Index>(kernels.scratch_bytes(grid), 64);
  const Buffer<char> scratch(device(), queue.threads * queue.scratch_bytes_per_thread);
  queue.scratch = scratch.data();
  const Field from{before.data(), {groups.data()}, cells};
  const CellTask all{from, Medium(1e-3, {}), Selection::of(grid.box())};
  std::vector<Sample> rough;
  for (Index n = 0; n < grid.count(); ++n) rough.push_back(rough_sample(n));
  const Buffer<Sample> samples(device(), rough);
  kernels.launch(WriteSamples{all, samples.data()}, queue);

  const Launchpad launchpad{kernels, queue};
  const CellRuns air(grid, [](const Cell&, std::vector<CellRun>& runs) { runs.push_back({0, 19}); });
  const Sweeps sweeps(device(), launchpad, cells, air, all.medium, std::nullopt);
  const auto swept = [&](const std::vector<Rows>& pieces) {
    const Buffer<char> after(device(), before.bytes());
    const Field to{after.data(), from.mask, cells};
    for (const Rows& rows : pieces) {
      const Sweeps::List tiles = sweeps.list(rows);
      sweeps.launch(tiles, from, to, clock.data());
      device().wait();
    }
    kernels.launch(ReadSamples{{to, all.medium, all.selection}, samples.data()}, queue);
    return samples.download();
  };
  EXPECT_EQ(relative_difference(swept({{3, 7, 1, 5}, {0, 7, 0, 1}, {0, 3, 1, 5}}), swept({grid.rows()})), 0);
}

class HugeGrid : public OnDevice {
 protected:
  void expect_right_to_the_last_cell(int side) const;
};
LBM_TEST_ON(HugeGrid, "gpu");

/// A pattern that repeats every five cells drifts through a periodic cube, with a bump at the corner where
/// the first and the last cell meet.
void drift_pattern(Simulation& simulation) {
  const Grid& grid = simulation.block().grid;
  simulation.base_level().write(Selection::of(grid.box()), [&](Index first, std::span<Sample> samples) {
#pragma omp parallel for
    for (Index item = 0; item < std::ssize(samples); ++item) {
      const Cell cell = grid.box().cell(first + item);
      samples[item] = rough_sample(cell[0] % 5 + cell[1] % 5 * 5 + cell[2] % 5 * 25);
      if (first + item == grid.count() - 1) samples[item].pressure = 0.03;
    }
  });
  simulation.advance(17);
}

/// In 17 steps the bump reaches no farther than 20 cells, so each cell has a twin in a cube of 45.
void HugeGrid::expect_right_to_the_last_cell(int side) const {
  const auto cube = [](int cells) {
    Scene scene = lattice_box({cells, cells, cells}, 1e-3);
    scene.domain.periodic = {true, true, true};
    return scene;
  };
  Simulation small = start(cube(45));
  drift_pattern(small);
  const std::vector<Sample> twins = samples_of(small);
  const auto twin = [side](int i) { return i < 20 ? i : i >= side - 20 ? i - side + 45 : 20 + i % 5; };

  const double bytes = (is_compact() ? 120 : 230) * std::pow(side, 3);
  if (bytes > static_cast<double>(device().free_bytes())) GTEST_SKIP() << "This GPU has too little memory.";
  Simulation huge = start(cube(side));
  drift_pattern(huge);
  const Grid& grid = huge.block().grid;
  Index right = 0;
  huge.base_level().read(Selection::of(grid.box()), [&](Index first, std::span<const Sample> samples) {
#pragma omp parallel for reduction(+ : right)
    for (Index item = 0; item < std::ssize(samples); ++item) {
      const Cell cell = grid.box().cell(first + item);
      const Sample& expected = twins[twin(cell[0]) + 45 * (twin(cell[1]) + 45 * twin(cell[2]))];
      right +=
          samples[item].velocity == expected.velocity && samples[item].pressure == expected.pressure ? 1 : 0;
    }
  });
  EXPECT_EQ(right, grid.count());
}

TEST_P(HugeGrid, IsRightPastTwoToThe31Values) { expect_right_to_the_last_cell(450); }
TEST_P(HugeGrid, IsRightPastTwoToThe32Values) { expect_right_to_the_last_cell(is_compact() ? 850 : 545); }

}  // namespace
}  // namespace lbm::test
