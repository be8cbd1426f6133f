#include "io/study/grid_convergence.hpp"

#include <array>
#include <cmath>

#include <gtest/gtest.h>

namespace lbm {
namespace {

GridConvergence on_halved_cells(double fine, double middle, double coarse, double error = 0) {
  return converge(std::array<GridValue, 3>{{{1, fine, error}, {2, middle, error}, {4, coarse, error}}});
}

// The worked example of NASA's tutorial "Examining Spatial (Grid) Convergence".
TEST(GridConvergence, FindsThePublishedOrder) {
  const GridConvergence found = on_halved_cells(0.97050, 0.96854, 0.96178);
  EXPECT_NEAR(found.order.value_or(0), 1.786170, 1e-5);
  EXPECT_NEAR(found.extrapolated.value_or(0), 0.97130, 1e-5);
}

TEST(GridConvergence, ValuesThatSwingTakeThreeTimesTheirSpread) {
  const GridConvergence found = on_halved_cells(1, 1.1, 0.8);
  EXPECT_FALSE(found.order);
  EXPECT_NEAR(found.band, 0.9, 1e-9);
}

TEST(GridConvergence, FineGridsThatAgreeWithinTheirErrorsAreNotJudgedByTheCoarsest) {
  for (const double coarse : {1.1, 2.0, 0.5}) {
    const GridConvergence found = on_halved_cells(1, 1.001, coarse, 0.01);
    EXPECT_FALSE(found.order);
    EXPECT_NEAR(found.band, 0.01 * std::sqrt(9 * 2 + 1), 1e-9);
  }
}

}  // namespace
}  // namespace lbm
