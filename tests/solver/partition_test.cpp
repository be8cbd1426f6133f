#include "solver/grid/partition.hpp"

#include <gtest/gtest.h>

namespace lbm {
namespace {

using Blocks = Triple<int>;

TEST(Partition, CutsACubeAcrossZFirstAndAcrossXLast) {
  const Grid cube{{450, 450, 450}};
  EXPECT_EQ(choose_blocks(cube, 1), (Blocks{1, 1, 1}));
  EXPECT_EQ(choose_blocks(cube, 2), (Blocks{1, 1, 2}));
  EXPECT_EQ(choose_blocks(cube, 4), (Blocks{1, 2, 2}));
  EXPECT_EQ(choose_blocks(cube, 7), (Blocks{1, 1, 7}));
  EXPECT_GT(choose_blocks(Grid{{4500, 4500, 4500}}, 1024)[0], 1);
}

TEST(Partition, CutsALongDuctAcrossItsLength) {
  EXPECT_EQ(choose_blocks(Grid{{4000, 40, 40}}, 4), (Blocks{4, 1, 1}));
  EXPECT_EQ(choose_blocks(Grid{{40, 4000, 40}}, 4), (Blocks{1, 4, 1}));
}

TEST(Partition, LeavesRanksOutOnlyIfTheGridIsTooSmall) {
  const Grid tiny{{4, 3, 1}};
  EXPECT_EQ(choose_blocks(tiny, 8), (Blocks{4, 2, 1}));
  EXPECT_EQ(Partition(tiny.cells, choose_blocks(tiny, 7)).count(), 6);
  EXPECT_EQ(choose_blocks(tiny, 100), (Blocks{4, 3, 1}));
}

TEST(Partition, CutsEachSlabWhereItsOwnWorkIsHalved) {
  // All work lies on the diagonal y = z, for z below 8.
  const auto work = [](const std::vector<Box>& boxes, int axis) {
    std::vector<std::vector<Index>> layers;
    for (const Box& box : boxes) {
      std::vector<Index>& own = layers.emplace_back(20);
      for (int z = 0; z < 8; ++z) own[axis == 0 ? 0 : z] += box.holds({0, z, z}) ? 1 : 0;
    }
    return layers;
  };
  const std::vector<Box> expected{
      {{0, 0, 0}, {20, 2, 4}}, {{0, 2, 0}, {20, 20, 4}}, {{0, 0, 4}, {20, 6, 20}}, {{0, 6, 4}, {20, 20, 20}}};
  EXPECT_EQ(Partition({20, 20, 20}, {1, 2, 2}, work).boxes(), expected);
  const Partition crowded({20, 20, 20}, {4, 1, 1}, work);
  for (const Box& box : crowded.boxes()) EXPECT_FALSE(box.is_empty());
}

TEST(Partition, SharesOutEachCellOnce) {
  const Partition cells({37, 29, 23}, {3, 2, 5});
  Index cell_count = 0;
  for (const Box& box : cells.boxes()) cell_count += box.count();
  EXPECT_EQ(cell_count, 37 * 29 * 23);
}

}  // namespace
}  // namespace lbm
