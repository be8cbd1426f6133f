#include "solver/ranks/partition.hpp"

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

TEST(Partition, SharesOutEachCellAndEachSampledPointOnce) {
  const Partition cells({37, 29, 23}, {3, 2, 5});
  const Partition points = cells.of_points({{5, 0, 7}, {30, 29, 9}}, 4);
  Index cell_count = 0;
  Index point_count = 0;
  for (int i = 0; i < cells.count(); ++i) {
    cell_count += cells.box(i).count();
    point_count += points.box(i).count();
    for (Index n = 0; n < points.box(i).count(); ++n) {
      const auto [x, y, z] = points.box(i).cell(n);
      EXPECT_TRUE(cells.box(i).holds({5 + 4 * x, 4 * y, 7 + 4 * z}));
    }
  }
  EXPECT_EQ(cell_count, 37 * 29 * 23);
  EXPECT_EQ(point_count, 7 * 8 * 1);
}

}  // namespace
}  // namespace lbm
