#include "kernels/flow/collision.hpp"

#include <random>

#include <gtest/gtest.h>

#include "kernels/flow/medium.hpp"
#include "kernels/layouts/words.hpp"
#include "tests/support/plain_lbm.hpp"

namespace lbm {
namespace {

/// The largest difference from the plain collision, over states far from equilibrium.
template <class T>
double largest_collision_error(double viscosity) {
  std::mt19937 random(1);
  std::uniform_real_distribution<double> noise(-1, 1);
  double largest = 0;
  for (int trial = 0; trial < 50; ++trial) {
    const Triple<double> acceleration{1e-3 * noise(random), 1e-3 * noise(random), 1e-3 * noise(random)};
    plain::Populations f = plain::equilibrium(
        1 + 0.05 * noise(random), {0.15 * noise(random), 0.15 * noise(random), 0.15 * noise(random)});
    Populations<T> excess;
    for (int i = 0; i < direction_count; ++i) {
      f[i] *= 1 + 0.2 * noise(random);
      excess[i] = static_cast<T>(f[i] - weight(i));
    }
    const plain::Populations expected = plain::collide(f, viscosity, acceleration);
    const Populations<T> actual = to_populations(
        emit(to_cumulants(to_moments(excess)), Medium(viscosity, acceleration).uniform<T>(), 0));
    for (int i = 0; i < direction_count; ++i) {
      const double error = std::abs(weight(i) + actual[i] - expected[i]);
      if (std::isnan(error)) return error;
      largest = std::max(largest, error);
    }
  }
  return largest;
}

TEST(Collision, MatchesThePlainImplementation) {
  // K17 from air's viscosity to the edge of its range, then all-one, also at the poles of K17's rates.
  for (const double viscosity : {1e-7, 1e-4, 1e-2, 0.0238, 0.0239, 1.0 / 21, 0.1, 1.0 / 6, 0.5}) {
    EXPECT_LT(largest_collision_error<double>(viscosity), 2e-15) << viscosity;
    EXPECT_LT(largest_collision_error<float>(viscosity), 5e-8) << viscosity;
  }
}

TEST(Collision, SolidCellsSendZerosEvenUnderAForce) {
  for (const float f : emit(Cumulants<float>{}, Medium(1e-3, {1e-3, 0, 0}).uniform<float>(), 1))
    EXPECT_EQ(f, 0);
}

TEST(Words, KeepTheThirdOrderToFifteenBitsOfItsLargestEntryAtAnySize) {
  for (const float largest :
       {0.0F, 3e-20F, 1e-4F, -0x1p-7F, 0x1.fffffep-7F, -0x1.fffffep-7F, 0x1.fff8p-7F, 50.0F}) {
    for (int place = float_count; place < kept_count; ++place) {
      Cumulants<float> state{};
      for (int n = 0; n < kept_count; ++n)
        state[kept_entry(n)] = n == place ? largest : largest * std::sin(1.0F + n);
      const Cumulants<float> again = unpack(pack(state));
      for (int i = 0; i < direction_count; ++i) {
        EXPECT_NEAR(again[i], state[i], order(i) == 3 ? 0x1.001p-15 * std::abs(largest) + 1e-40 : 0)
            << largest;
      }
    }
  }
}

TEST(Moments, EquilibriumMatchesThePlainImplementation) {
  const Triple<double> velocity{0.11, -0.07, 0.03};
  const plain::Populations expected = plain::equilibrium(1.02, velocity);
  for (int i = 0; i < direction_count; ++i)
    EXPECT_NEAR(weight(i) + equilibrium(i, 0.02, velocity), expected[i], 1e-15);
}

TEST(Moments, SeventeenCumulantsSurviveTheWayThroughPopulations) {
  Cumulants<double> state{};
  for (int i = 0; i < direction_count; ++i) state[i] = order(i) <= 3 ? 0.05 * std::sin(1.0 + i) : 0;
  const Cumulants<double> again = to_cumulants(to_moments(to_populations(state)));
  for (int i = 0; i < direction_count; ++i) EXPECT_NEAR(again[i], state[i], 1e-16) << i;
}

}  // namespace
}  // namespace lbm
