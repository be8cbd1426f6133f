// A grid that follows its air gives the same bits as one that stores and sweeps every cell.
#include <random>

#include "solver/grid/tiling.hpp"
#include "tests/support/scenes.hpp"

namespace lbm::test {
namespace {

class Sparse : public OnDevice {
 protected:
  /// Returns the share of the memory that following the air takes.
  double expect_same_bits(Scene scene) const {
    Simulation sparse = start(scene);
    scene.follows_air = false;
    Simulation dense = start(scene);
    for (Simulation* simulation : {&sparse, &dense}) simulation->advance(37);
    const Box all = scene.grid().box();
    EXPECT_TRUE(datasets_of(sparse, all) == datasets_of(dense, all));
    EXPECT_EQ(measures_of(sparse), measures_of(dense));
    EXPECT_GT(sparse.air_totals().max_speed, 1e-3);
    const auto size = [](const Simulation& of) {
      return static_cast<double>(of.base_level().fields().cells().size());
    };
    return size(sparse) / size(dense);
  }
};
LBM_TEST_ON(Sparse, "baseline", "avx2", "avx512", "gpu");

TEST_P(Sparse, SlantedPipe) {
  EXPECT_LT(expect_same_bits(slanted_pipe()), 0.5);
  Scene scene = furnished(slanted_pipe());
  EXPECT_LT(expect_same_bits(scene), 0.5);
  scene.precision = Precision::double_precision;
  EXPECT_LT(expect_same_bits(scene), 0.5);
}

TEST_P(Sparse, AirAcrossPeriodicAndSlipSides) { EXPECT_LT(expect_same_bits(furnished(winding_slot())), 0.6); }

TEST_P(Sparse, PlainSweepServesTheTilesBesideAFan) {
  for (const Precision precision : {Precision::single_precision, Precision::double_precision}) {
    Scene scene = obstacle_course({70, 26, 20});
    scene.precision = precision;
    scene.domain.acceleration = {1e-5, 3e-6, 0};
    const Line axis{{29, 8, 9}, {31, 8, 9}};
    scene.zones = {{.name = "fan",
                    .shape = cylinder_mesh(axis.from, axis.to, 3, 0, 0.1),
                    .axis = axis,
                    .fan = Fan{{{0, 1e-3}, {3, 0}}}}};
    EXPECT_EQ(expect_same_bits(scene), 1);
  }
}

/// Some short runs, in a grid whose sides are no multiples of a brick's.
CellRuns scattered_cells(unsigned seed) {
  std::mt19937 random(seed);
  return {Grid{{75, 14, 11}}, [&](const Cell&, std::vector<CellRun>& runs) {
            const auto x = static_cast<int>(random() % 70);
            if (random() % 5 == 0) runs.push_back({x, x + 1 + static_cast<int>(random() % 5)});
          }};
}

bool holds(const CellRuns& cells, const Cell& cell) {
  return cells.count_in({cell, cell + Cell{1, 1, 1}}) > 0;
}

TEST(Bricks, NumberTheirCellsInTheOrderOfADenseGrid) {
  const CellRuns air = scattered_cells(1);
  const Bricks bricks(air);
  const CellMap map = bricks.map();
  ASSERT_FALSE(map.is_dense());
  Index next = 0;
  for (Index number = 0; number < map.grid.padded_count(); ++number) {
    const Cell cell = map.grid.cell_at(number);
    if (map.is_void(map.offset(cell))) {
      ASSERT_FALSE(holds(air, cell));
      continue;
    }
    ASSERT_EQ(map.offset(cell), next);
    ASSERT_EQ(map.cell_at(next++), cell);
  }
  EXPECT_EQ(next + group_size, map.size());
}

TEST(Tiling, CoversEachCellOnceAndKeepsSpecialOnesApart) {
  const CellRuns air = scattered_cells(2);
  const CellRuns special = scattered_cells(3);
  const Rows rows{1, 13, 2, 11};
  const Tiling tiling = cover_with_tiles(rows, {.width = 30, .height = 5, .depth = 4}, air, &special);
  ASSERT_FALSE(tiling.ordinary.empty() || tiling.special.empty());
  for (const Box& tile : tiling.ordinary) EXPECT_TRUE(air.count_in(tile) > 0 && special.count_in(tile) == 0);
  for (const Box& tile : tiling.special) EXPECT_TRUE(air.count_in(tile) > 0 && special.count_in(tile) > 0);
  for (Index number = 0; number < air.grid().count(); ++number) {
    const Cell cell = air.grid().box().cell(number);
    const auto covers = [&](const Box& tile) { return tile.holds(cell); };
    const auto count =
        std::ranges::count_if(tiling.ordinary, covers) + std::ranges::count_if(tiling.special, covers);
    EXPECT_LE(count, rows.holds(cell) ? 1 : 0);
    EXPECT_GE(count, rows.holds(cell) && holds(air, cell) ? 1 : 0);
  }
}

}  // namespace
}  // namespace lbm::test
