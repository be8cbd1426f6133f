#include "solver/boundaries/synthetic_eddies.hpp"

#include <cmath>
#include <numbers>
#include <numeric>
#include <random>

#include "solver/base/parallel.hpp"

namespace lbm {
namespace {

constexpr double full_turn = 2 * std::numbers::pi;

/// The cosine of so many turns, to 1e-3, in a form that vectorises.
inline float cosine_of_turns(float turns) {
  constexpr float rounder = 0x1.8p23F;
  const float quarter = 0.25F - std::abs(turns - ((turns + rounder) - rounder));
  const float squared = quarter * quarter;
  return quarter * (6.28129F + squared * (73.586F * squared - 41.0953F));
}

struct Shell {
  double wave_number, amplitude;
};

/// Von Karman's spectrum about a peak, at wave numbers in equal ratios up to `highest`.
std::vector<Shell> spectrum_of(double peak, double highest, int count) {
  const double lowest = std::min(peak, highest) / 3;
  std::vector<Shell> shells;
  for (int n = 0; n < count; ++n) {
    const double wave_number = lowest * std::pow(highest / lowest, (n + 0.5) / count);
    const double relative = wave_number / peak;
    shells.push_back(
        {wave_number, std::sqrt(std::pow(relative, 5) / std::pow(1 + relative * relative, 17.0 / 6))});
  }
  return shells;
}

/// Of isotropic turbulence: L = 3 pi / 4 times the integral of E / k over that of E (Pope 2000, section 6.5).
double integral_length(const std::vector<Shell>& shells) {
  double moment = 0;
  double energy = 0;
  for (const auto& [wave_number, amplitude] : shells) {
    moment += amplitude * amplitude / wave_number;
    energy += amplitude * amplitude;
  }
  return 0.75 * std::numbers::pi * moment / energy;
}

/// Without the waves that the cells cannot carry the eddies would be too long, so the peak moves to make up.
std::vector<Shell> spectrum_with_length(double size, double cell_size, int count) {
  constexpr double shortest_wave = 6;
  const double highest = full_turn / (shortest_wave * cell_size);
  Range peaks{0.1 / size, 10 / size};
  std::vector<Shell> shells;
  for (int halving = 0; halving < 20; ++halving) {
    const double peak = std::sqrt(peaks.lowest * peaks.highest);
    shells = spectrum_of(peak, highest, count);
    (integral_length(shells) > size ? peaks.lowest : peaks.highest) = peak;
  }
  return shells;
}

/// By what share the integral scale of some cosines misses `scale`. The rates are in turns for each unit of
/// that. The autocorrelation is integrated up to its first zero, which a measurement may find a little sooner
/// or later.
template <class Rates>
double miss_of_integral_scale(const Rates& rates, std::span<const float> amplitudes, double scale) {
  constexpr int lags_per_scale = 8;
  constexpr double nearly_zero = 0.04;
  double variance = 0;
  double sum = -0.5;
  double miss = 0;
  for (int lag = 0; lag < 16 * lags_per_scale; ++lag) {
    const double shift = lag * scale / lags_per_scale;
    double covariance = 0;
    for (std::size_t n = 0; n < amplitudes.size(); ++n)
      covariance += amplitudes[n] * amplitudes[n] * cosine_of_turns(static_cast<float>(rates[n] * shift));
    if (lag == 0) variance = covariance;
    sum += covariance / variance;
    if (covariance < nearly_zero * variance) miss = std::max(miss, std::abs(sum / lags_per_scale - 1));
    if (covariance < -nearly_zero * variance) return miss;
  }
  return std::max(miss, std::abs(sum / lags_per_scale - 1));
}

}  // namespace

/// A few long waves decide a field's integral length, so that of one draw is off by up to a third. Of many,
/// the one is kept that comes nearest: along each axis, and in time.
SyntheticEddies::SyntheticEddies(double size, double cell_size, const Vec3& stream, double turnover,
                                 std::uint64_t seed) {
  // The standard fixes this engine's numbers, but not those of its distributions.
  std::mt19937_64 engine(seed);
  const auto random = [&] { return static_cast<double>(engine() >> 11U) * 0x1p-53; };
  const std::vector<Shell> shells = spectrum_with_length(size, cell_size, mode_count);
  const double expected = integral_length(shells);

  double least_miss = Bounds::far;
  for (int draw = 0; draw < 1000 && least_miss > 0.05; ++draw) {
    Modes modes;
    const Vec3 start{random(), random(), random()};
    for (int n = 0; n < mode_count; ++n) {
      // Neighbouring modes share out the directions evenly: these steps are the powers of 1 / x, for
      // x^4 = x + 1.
      const Vec3 turns = start + n * Vec3{0.8191725134, 0.6710436067, 0.5497004779};
      const double height = 2 * std::fmod(turns[0], 1.0) - 1;
      const double flat = std::sqrt(1 - height * height);
      const Vec3 way{height, flat * std::cos(full_turn * turns[1]), flat * std::sin(full_turn * turns[1])};
      const Vec3 swing = std::cos(full_turn * turns[2]) * perpendicular_to(way) +
                         std::sin(full_turn * turns[2]) * cross(way, perpendicular_to(way));
      const Vec3 wave = shells[n].wave_number / full_turn * way;
      modes.frequencies[n] = (2 * random() - 1) * turnover * length(wave) - dot(wave, stream);
      modes.phases[n] = random();
      for (int axis = 0; axis < 3; ++axis) {
        modes.waves[axis][n] = static_cast<float>(wave[axis]);
        modes.amplitudes[axis][n] = static_cast<float>(shells[n].amplitude * swing[axis]);
      }
    }
    double miss = length(stream) > 0 ? miss_of_integral_scale(modes.frequencies, modes.amplitudes[0],
                                                              expected / length(stream))
                                     : 0;
    for (int axis = 0; axis < 3 && miss < least_miss; ++axis)
      miss = std::max(miss, miss_of_integral_scale(modes.waves[axis], modes.amplitudes[axis], expected));
    if (miss < least_miss) modes_ = modes;
    least_miss = std::min(least_miss, miss);
  }
  for (Column& amplitudes : modes_.amplitudes) {
    const double variance =
        std::inner_product(amplitudes.begin(), amplitudes.end(), amplitudes.begin(), 0.0) / 2;
    for (float& amplitude : amplitudes) amplitude /= static_cast<float>(std::sqrt(variance));
  }
}

std::vector<Vec3> SyntheticEddies::at(const std::vector<Triple<float>>& points, double time) const {
  Column phases;
  for (int n = 0; n < mode_count; ++n)
    phases[n] = static_cast<float>(std::fmod(modes_.phases[n] + modes_.frequencies[n] * time, 1.0));
  std::vector<Vec3> velocities(points.size());
  parallel_for(std::ssize(points), [&](Index i) {
    const float x = points[i][0];
    const float y = points[i][1];
    const float z = points[i][2];
    float u = 0;
    float v = 0;
    float w = 0;
#pragma omp simd reduction(+ : u, v, w)
    for (int n = 0; n < mode_count; ++n) {
      const float swing = cosine_of_turns(phases[n] + modes_.waves[0][n] * x + modes_.waves[1][n] * y +
                                          modes_.waves[2][n] * z);
      u += swing * modes_.amplitudes[0][n];
      v += swing * modes_.amplitudes[1][n];
      w += swing * modes_.amplitudes[2][n];
    }
    velocities[i] = {u, v, w};
  });
  return velocities;
}

}  // namespace lbm
