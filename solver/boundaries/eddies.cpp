#include "solver/boundaries/eddies.hpp"

#include <cmath>
#include <numbers>
#include <random>

#include "solver/parallel.hpp"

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

}  // namespace

Eddies::Eddies(double size, double cell_size, const Vec3& stream, double turnover, std::uint64_t seed) {
  // The standard fixes this engine's numbers, but not those of its distributions.
  std::mt19937_64 engine(seed);
  const auto random = [&] { return static_cast<double>(engine() >> 11U) * 0x1p-53; };
  constexpr double shortest_wave = 6;
  const double peak = 0.747 / size;
  const double highest = full_turn / (shortest_wave * cell_size);
  const double lowest = std::min(peak, highest) / 3;
  Vec3 variance{};
  for (int n = 0; n < mode_count; ++n) {
    const double wave_number = lowest * std::pow(highest / lowest, (n + 0.5) / mode_count);
    const double relative = wave_number / peak;
    const double amplitude = std::sqrt(std::pow(relative, 5) / std::pow(1 + relative * relative, 17.0 / 6));
    // Neighbouring modes share out the directions evenly.
    const double height = 2 * std::fmod(n * std::numbers::phi + random() / 8, 1.0) - 1;
    const double bearing = full_turn * random();
    const double flat = std::sqrt(1 - height * height);
    const Vec3 way{height, flat * std::cos(bearing), flat * std::sin(bearing)};
    const double twist = full_turn * random();
    const Vec3 swing =
        std::cos(twist) * perpendicular_to(way) + std::sin(twist) * cross(way, perpendicular_to(way));
    const Vec3 wave = wave_number / full_turn * way;
    frequencies_[n] =
        std::copysign(std::abs(dot(wave, stream)) + random() * turnover * length(wave), -dot(wave, stream));
    phases_[n] = random();
    for (int axis = 0; axis < 3; ++axis) {
      waves_[axis][n] = static_cast<float>(wave[axis]);
      amplitudes_[axis][n] = static_cast<float>(amplitude * swing[axis]);
      variance[axis] += std::pow(amplitude * swing[axis], 2) / 2;
    }
  }
  for (int axis = 0; axis < 3; ++axis) {
    for (float& amplitude : amplitudes_[axis]) amplitude /= static_cast<float>(std::sqrt(variance[axis]));
  }
}

std::vector<Vec3> Eddies::at(const std::vector<Triple<float>>& points, double time) const {
  Column phases;
  for (int n = 0; n < mode_count; ++n)
    phases[n] = static_cast<float>(std::fmod(phases_[n] + frequencies_[n] * time, 1.0));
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
      const float swing = cosine_of_turns(phases[n] + waves_[0][n] * x + waves_[1][n] * y + waves_[2][n] * z);
      u += swing * amplitudes_[0][n];
      v += swing * amplitudes_[1][n];
      w += swing * amplitudes_[2][n];
    }
    velocities[i] = {u, v, w};
  });
  return velocities;
}

}  // namespace lbm
