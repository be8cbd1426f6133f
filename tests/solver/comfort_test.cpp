#include "solver/setup/comfort.hpp"

#include <gtest/gtest.h>

namespace lbm {
namespace {

TEST(Comfort, MatchesTheWorkedExamplesOfIso7730) {
  struct Example {
    double air, radiant, speed, humidity, metabolism, clothing, vote, dissatisfied;
  };
  // Table D.1, but for its seventh row, which the standard's own program does not reproduce.
  for (const Example& row : {Example{22, 22, 0.1, 0.6, 1.2, 0.5, -0.75, 17},
                             {27, 27, 0.1, 0.6, 1.2, 0.5, 0.77, 17},
                             {27, 27, 0.3, 0.6, 1.2, 0.5, 0.44, 9},
                             {23.5, 25.5, 0.1, 0.6, 1.2, 0.5, -0.01, 5},
                             {23.5, 25.5, 0.3, 0.6, 1.2, 0.5, -0.55, 11},
                             {19, 19, 0.1, 0.4, 1.2, 1, -0.60, 13},
                             {23.5, 23.5, 0.3, 0.4, 1.2, 1, 0.12, 5},
                             {23, 21, 0.1, 0.4, 1.2, 1, 0.05, 5},
                             {23, 21, 0.3, 0.4, 1.2, 1, -0.16, 6},
                             {22, 22, 0.1, 0.6, 1.6, 0.5, 0.05, 5},
                             {27, 27, 0.1, 0.6, 1.6, 0.5, 1.17, 34},
                             {27, 27, 0.3, 0.6, 1.6, 0.5, 0.95, 24}}) {
    const double vote =
        predicted_mean_vote({row.clothing, row.metabolism, row.humidity, row.radiant}, row.air, row.speed);
    EXPECT_NEAR(vote, row.vote, 0.01);
    EXPECT_NEAR(percentage_dissatisfied(vote), row.dissatisfied, 0.6);
  }
}

TEST(Comfort, ActivityAddsToTheRelativeSpeedAboveOneMet) {
  EXPECT_DOUBLE_EQ(relative_air_speed({.metabolism = 1.6}, 0.05), 0.23);
  EXPECT_EQ(relative_air_speed({.metabolism = 0.8}, 0.05), 0.05);
}

TEST(Comfort, DraughtRateKeepsToTheStandardsLimits) {
  // (34 - 22) 0.15^0.62 (0.37 x 0.2 x 40 + 3.14)
  EXPECT_NEAR(draught_rate(22, 0.2, 0.08), 22.58, 0.01);
  EXPECT_EQ(draught_rate(22, 0.04, 0.03), 0);
  EXPECT_EQ(draught_rate(18, 2, 1), 100);
  EXPECT_EQ(draught_rate(40, 0.3, 0.1), 0);
}

}  // namespace
}  // namespace lbm
