// Runs under mpirun. Each rank also runs every scene alone, and compares its own cells with that.
// No assertion here may return early: the other ranks would wait for ever.
#include <random>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>
#include <omp.h>

#include "solver/monitors/point_sampler.hpp"
#include "solver/monitors/scalar_budgets.hpp"
#include "solver/ranks/mpi_library.hpp"
#include "tests/support/scenes.hpp"

namespace lbm::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::ThrowsMessage;

/// Every way to cut a grid into a block for each rank.
std::vector<Triple<int>> all_cuts(const Triple<int>& cells, int ranks) {
  std::vector<Triple<int>> cuts;
  const Box counts{{1, 1, 1}, cells + Cell{1, 1, 1}};
  for (Index i = 0; i < counts.count(); ++i) {
    if (Box{{}, counts.cell(i)}.count() == ranks) cuts.push_back(counts.cell(i));
  }
  return cuts;
}

class Split : public OnDevice {
 protected:
  const Ranks ranks = Ranks::world();

  /// Each cut takes the ghost depths in turn, or else all of them.
  void expect_same_bits(Scene scene, Index steps, bool at_all_depths = false) const {
    Simulation alone = start(scene);
    alone.advance(steps);
    const std::vector<double> measures = measures_of(alone);
    int turn = 0;
    for (const Triple<int>& cut : all_cuts(scene.domain.cells, ranks.count())) {
      for (int round = 0; round < (at_all_depths ? 3 : 1); ++round) {
        scene.blocks = cut;
        scene.ghost_depth = 1 + turn++ % 3;
        SCOPED_TRACE(fmt::format("{} blocks, ghosts {} deep", fmt::join(cut, " x "), scene.ghost_depth));
        Simulation split = start(scene, ranks);
        split.advance(steps);
        EXPECT_TRUE(datasets_of(split, split.voxel_levels()) == datasets_of(alone, split.voxel_levels()));
        const Box own = split.block().own_in_whole();
        for (int scalar = 0; scalar < std::ssize(scene.scalars) && split.levels().size() == 1; ++scalar)
          EXPECT_TRUE(values_of(split, scalar, own) == values_of(alone, scalar, own));
        EXPECT_EQ(measures_of(split), measures);
        EXPECT_EQ(split.diagnostics().notes, alone.diagnostics().notes);
      }
    }
    EXPECT_GT(turn, 0);
  }
};
LBM_TEST_ON(Split, "cpu", "gpu");

Scene stirred(const Triple<int>& cells, const Triple<bool>& periodic) {
  Scene scene = lattice_box(cells, 1e-3);
  scene.domain.periodic = periodic;
  for (int axis = 0; axis < 3; ++axis) {
    scene.initial.velocity[axis] = varying([=](const Vec3& p) {
      return 0.03 * std::sin(axis + dot(p, {0.7, 1.1, 1.7}));
    });
  }
  return scene;
}

TEST_P(Split, TunnelWithObstaclesGivesTheSameBits) {
  Scene scene = obstacle_course({21, 13, 11});
  scene.time = {.steps = 30, .ramp = 20};
  scene.boundaries[0].velocity[0] = varying([](const Vec3& p) { return 0.03 + 1e-3 * p[1]; });
  scene.boundaries[1].pressure = varying([](const Vec3& p) { return 1e-5 * p[2]; });
  expect_same_bits(scene, 30);
  scene.precision = Precision::double_precision;
  scene.sources = {varying([](const Vec3& p) { return 1e-3 * p[0]; }), {{{1e-5}, {}, {}}}};
  expect_same_bits(scene, 9);
}

TEST_P(Split, SheetsOnTheCutsOfAPeriodicBoxGiveTheSameBits) {
  Scene scene = stirred({37, 29, 23}, {true, true, true});
  scene.parts = {{"across_x", box_mesh({{18, 3, 2}, {18, 20, 15}})},
                 {"across_y", box_mesh({{2, 14, 5}, {30, 14, 30}})},
                 {"across_z", box_mesh({{-1, 5, 11}, {25, 40, 11}})},
                 {"on_the_face", box_mesh({{4, 4, 0}, {22, 22, 0}})},
                 {"through_the_face", sphere_mesh({35, 27, 1}, 5, 1e-2)}};
  expect_same_bits(scene, 7);
}

TEST_P(Split, BlocksThinnerThanTheirGhostsGiveTheSameBits) {
  expect_same_bits(stirred({4, 3, 2}, {true, true, true}), 5, true);
  Scene scene = stirred({3, 8, 4}, {false, false, false});
  scene.boundaries = {{"mirrors", BoundaryType::slip, {x_min, y_max, z_min}}};
  scene.parts = {{"post", box_mesh({{1, 3, -1}, {2, 5, 2}})}};
  expect_same_bits(scene, 5, true);
}

TEST_P(Split, HeatZonesAndTheWallModelGiveTheSameBits) {
  Scene of_time = furnished(obstacle_course({19, 9, 8}));
  of_time.fluid.kinematic_viscosity = 1e-5;
  expect_same_bits(of_time, 13);
  Scene scene = stirred({9, 5, 3}, {true, true, true});
  scene.parts = {{"sheet", box_mesh({{7, 0, 0}, {7, 3, 2}})}};
  expect_same_bits(furnished(scene), 10);
}

TEST_P(Split, SparseGridsGiveTheSameBits) {
  expect_same_bits(furnished(slanted_pipe()), 12);
  expect_same_bits(furnished(winding_slot()), 12);
}

TEST_P(Split, LevelsGiveTheSameBits) {
  expect_same_bits(with_level(stirred({9, 8, 7}, {true, true, true}), LevelShape::diagonal_band), 4);
  Scene scene = furnished(obstacle_course({19, 9, 8}));
  scene.fluid.kinematic_viscosity = 1e-5;
  scene.time.average_from = 0;
  scene.refinements = {
      {.name = "slant", .level = 1, .shape = cylinder_mesh({-1, 1, 0}, {20, 8, 7}, 1.5, 0, 0.1)},
      {.name = "spot", .level = 2, .shape = sphere_mesh({7, 3, 3}, 1, 0.1)}};
  expect_same_bits(scene, 7);
}

TEST_P(Split, RanksShareTheAirAndNotTheBox) {
  Scene scene = lattice_box({24, 64, 128}, 1e-3);
  scene.domain.periodic = {true, true, true};
  scene.parts = {{"fill", box_mesh({{-1, -1, 48}, {25, 65, 129}})}};
  scene.blocks = {1, ranks.count() > 4 ? 2 : 1, ranks.count() > 4 ? ranks.count() / 2 : ranks.count()};
  const Simulation split = start(scene, ranks);
  // Equal boxes would leave half of the ranks without air. Those at the two walls get less, as walls cost
  // more.
  const double share =
      static_cast<double>(split.voxels().active.count_in(split.block().own)) / (24 * 64 * 48);
  EXPECT_THAT(share * ranks.count(), AllOf(testing::Gt(0.5), testing::Lt(1.5)));
}

TEST_P(Split, AirIsFoundAlongAWayThatWindsThroughAllBlocks) {
  Scene scene = stirred({16, 12, 10}, {false, true, false});
  scene.domain.air_at = Vec3{0.7, 6, 5};
  for (int x = 2; x <= 12; x += 2) {
    const double low = x % 4 == 0 ? 2 : -1;
    scene.parts.push_back({"baffle", box_mesh({{x + 0.1, -1, low}, {x + 0.1, 13, low + 9}})});
  }
  scene.parts.push_back({"end", box_mesh({{14, -1, -1}, {14, 13, 11}})});
  EXPECT_EQ(start(scene, ranks).air_volume(), 14 * 12 * 10);
  expect_same_bits(scene, 2);
}

TEST_P(Split, ScatteredShapesGiveTheSameBits) {
  std::mt19937 random(5);
  // Whole and half cells, where rounding would decide if anything did.
  const auto point = [&] {
    return 0.5 * to_vec3({int(random() % 28) - 2, int(random() % 24) - 2, int(random() % 20) - 2});
  };
  for (int round = 0; round < 4; ++round) {
    Scene scene = stirred({12, 10, 8}, {round % 2 == 0, round % 3 != 2, round % 5 != 1});
    // So thin that the wall model acts.
    if (round > 0) scene.fluid.kinematic_viscosity = 1e-5;
    scene.parts = {{"ball", sphere_mesh(point(), 3, 0.1)}};
    for (int shape = 0; shape < 3; ++shape) {
      const Vec3 corner = point();
      scene.parts.push_back({"box", box_mesh({corner, corner + Vec3{3, 2.5, 1.0 * shape}})});
      scene.parts.push_back({"shard", {{point(), point(), point()}, {{0, 1, 2}}}});
    }
    expect_same_bits(scene, 3);
  }
}

TEST_P(Split, OneNanOnTheSecondRankStopsAllWithItsPlaceAndTime) {
  Simulation simulation = start(obstacle_course({21, 13, 11}), ranks);
  simulation.advance(11);
  const Cell last = simulation.block().partition.box(1).end - Cell{1, 1, 1};
  if (ranks.rank() == 1) {
    const Box spoilt = Box{last, last + Cell{1, 1, 1}}.shifted(Cell{} - simulation.block().origin);
    simulation.base_level().write(Selection::of(spoilt), [](Index, std::span<Sample> one) {
      one[0] = {std::nan(""), {}};
    });
  }
  std::string message;
  try {
    simulation.advance(20);
  } catch (const DivergenceError& error) {
    message = error.what();
  }
  EXPECT_THAT(message,
              AllOf(HasSubstr("(step 11)"), HasSubstr(fmt::format("cell ({})", fmt::join(last, ", ")))));
  EXPECT_EQ(simulation.step(), 11);
}

TEST(Halo, FillsEveryGhostAtEveryDepthFromItsOwner) {
  const Ranks ranks = Ranks::world();
  for (const Side side : {Side::closed, Side::periodic}) {
    const Grid grid{{8, 3, 4}, {side, side, Side::periodic, Side::periodic, side, side}};
    for (const Triple<int>& cut : all_cuts(grid.cells, ranks.count())) {
      for (const int depth : {1, 2, 3}) {
        const Block block(ranks, grid, Partition(grid.cells, cut), depth, ranks.rank());
        const Box stored = block.grid.box();
        std::vector<Cell> values(stored.count(), Cell{-1, -1, -1});
        for (Index i = 0; i < block.own.count(); ++i)
          values[stored.number(block.own.cell(i))] = block.own.cell(i) + block.origin;
        Halo(block).exchange(
            sizeof(Cell),
            [&](const Cell& cell, void* to) { std::memcpy(to, &values[stored.number(cell)], sizeof(Cell)); },
            [&](const Cell& cell, const void* from) {
              std::memcpy(&values[stored.number(cell)], from, sizeof(Cell));
            });
        for (Index i = 0; i < stored.count(); ++i) {
          const Cell place = stored.cell(i) + block.origin;
          EXPECT_EQ(values[i], (Cell{(place[0] + 8) % 8, (place[1] + 3) % 3, (place[2] + 4) % 4}));
        }
        EXPECT_EQ(stored.size()[1] - block.own.size()[1], cut[1] > 1 ? 2 * depth : 0);
      }
    }
  }
}

TEST(Ranks, AFailureOnOneIsThrownOnAll) {
  const Ranks ranks = Ranks::world();
  const auto work = [&] {
    if (ranks.rank() == 1) ranks.settle({Failure::Kind::resources, "no room on rank 1"}).raise();
    ranks.sum(Index{1});
  };
  EXPECT_THAT(work, ThrowsMessage<ResourceError>(HasSubstr("no room on rank 1")));
}

}  // namespace
}  // namespace lbm::test

int main(int argc, char** argv) {
  const lbm::MpiLibrary mpi;
  omp_set_num_threads(1);
  testing::InitGoogleMock(&argc, argv);
  return RUN_ALL_TESTS();
}
