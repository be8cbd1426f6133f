#include <numbers>
#include <random>

#include <gtest/gtest.h>

#include "kernels/monitors/means.hpp"
#include "solver/statistics/running_mean.hpp"

namespace lbm {
namespace {

TEST(CellMeans, KeepASmallSineOnALargeMeanForAMillionSamples) {
  constexpr double amplitude = 5e-5;
  constexpr int count = 1'000'000;
  CellMeans::Record record{};
  for (int n = 1; n <= count; ++n) {
    const double wave = amplitude * std::sin(0.37 * n);
    CellMeans means(record);
    means.add({-0.02 + wave, {0.05 + wave, 0, -0.03}}, 1, 1.0 / n);
    record = means.record();
  }
  const Statistics kept = CellMeans(record).statistics(1.0 / count);
  for (const double rms : {kept.rms.velocity[0], kept.rms.pressure})
    EXPECT_NEAR(rms * std::numbers::sqrt2 / amplitude, 1, 1e-3);
  EXPECT_NEAR(kept.mean.velocity[0], 0.05, 1e-9);
  EXPECT_NEAR(kept.mean.pressure, -0.02, 1e-9);
  EXPECT_NEAR(kept.mean_speed, std::hypot(0.05, 0.03), 1e-7);
  EXPECT_NEAR(kept.lowest_pressure, -0.02 - amplitude, 1e-8);
  EXPECT_NEAR(kept.highest_pressure, -0.02 + amplitude, 1e-8);
}

TEST(RunningMean, ErrorBarsCoverTheTrueMeanAtAnyCorrelation) {
  std::mt19937 random(4);
  std::normal_distribution<double> normal;
  for (const double memory : {0.0, 0.8, 0.98}) {
    constexpr int trials = 400;
    constexpr int count = 3000;
    int covered = 0;
    double widths = 0;
    for (int trial = 0; trial < trials; ++trial) {
      RunningMean mean;
      double value = normal(random);
      for (int n = 0; n < count; ++n)
        mean.add(7 + (value = memory * value + std::sqrt(1 - memory * memory) * normal(random)));
      covered += std::abs(mean.mean().value_or(0) - 7) < mean.error().value_or(0) ? 1 : 0;
      widths += mean.error().value_or(0);
    }
    EXPECT_GT(covered, 0.92 * trials) << memory;
    EXPECT_NEAR(widths / trials / (1.96 * std::sqrt((1 + memory) / (1 - memory) / count)), 1.15, 0.25)
        << memory;
  }
}

TEST(RunningMean, FollowsATrendToItsEndAndTakesScatterForNone) {
  RunningMean decaying;
  RunningMean rising;
  for (int n = 0; n < 240; ++n) {
    decaying.add(5 - std::exp(-n / 2000.0));
    rising.add(0.01 * n);
  }
  EXPECT_NEAR(decaying.drift(1e6).value_or(0), 5 - decaying.mean().value_or(0), 1e-6);
  // From the middle of the series to that of its last third, and on for two more lengths.
  EXPECT_NEAR(rising.drift(2).value_or(0), 2.4 * (1.0 / 3 + 2), 1e-6);

  std::mt19937 random(5);
  std::normal_distribution<double> normal;
  int trends = 0;
  for (int trial = 0; trial < 200; ++trial) {
    RunningMean scattered;
    double value = 0;
    for (int n = 0; n < 3000; ++n) scattered.add(value = 0.9 * value + normal(random));
    trends += scattered.drift(10) > 0 ? 1 : 0;
  }
  EXPECT_LT(trends, 20);
}

TEST(RunningMean, GivesNoErrorForAFewValuesAndResumesFromItsState) {
  RunningMean whole;
  RunningMean resumed;
  for (int n = 0; n < 1001; ++n) {
    EXPECT_EQ(whole.error().has_value(), n >= 16);
    whole.add(n);
    resumed = RunningMean(resumed.state());
    resumed.add(n);
  }
  EXPECT_EQ(resumed.mean(), 500);
  EXPECT_EQ(resumed.error(), whole.error());
  EXPECT_GT(whole.error().value_or(0), 250) << "a trend has no mean to speak of";
}

}  // namespace
}  // namespace lbm
