#include <gtest/gtest.h>

#include "solver/boundaries/synthetic_eddies.hpp"

namespace lbm {
namespace {

/// The integral of a series' autocorrelation up to its first zero, in samples.
double integral_scale(const std::vector<double>& series) {
  const auto covariance = [&](std::size_t lag) {
    double sum = 0;
    for (std::size_t i = lag; i < series.size(); ++i) sum += series[i] * series[i - lag];
    return sum / static_cast<double>(series.size() - lag);
  };
  double sum = 0.5;
  for (std::size_t lag = 1; covariance(lag) > 0; ++lag) sum += covariance(lag) / covariance(0);
  return sum;
}

TEST(SyntheticEddies, HaveTheirIntegralLengthAlongEachAxisAndInTime) {
  constexpr int samples = 20'000;
  constexpr int per_length = 5;
  std::uint64_t seed = 0;
  for (const double size : {4.0, 8.0, 10.0, 32.0, 100.0}) {
    const SyntheticEddies eddies(size, 1, {2, 0, 0}, 0.2, ++seed);
    for (int axis = 0; axis < 3; ++axis) {
      std::vector<Triple<float>> line(samples);
      for (int i = 0; i < samples; ++i) line[i][axis] = static_cast<float>(i * size / per_length);
      std::vector<double> along;
      for (const Vec3& velocity : eddies.at(line, 0)) along.push_back(velocity[axis]);
      EXPECT_NEAR(integral_scale(along) / per_length, 1, 0.15) << size << " cells, axis " << axis;
    }
    std::vector<double> passing;
    for (int i = 0; i < samples; ++i)
      passing.push_back(eddies.at({{}}, i * size / per_length / 2).front()[0]);
    EXPECT_NEAR(integral_scale(passing) / per_length, 1, 0.15) << size << " cells, in time";
  }
}

}  // namespace
}  // namespace lbm
