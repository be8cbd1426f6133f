#include "solver/sampling.hpp"

#include <numbers>

namespace lbm {

std::vector<double> times_up_to(double horizon, int count) {
  std::vector<double> times{horizon};
  for (int i = 0; i < count; ++i) times.push_back(horizon * std::fmod(i * std::numbers::phi, 1.0));
  return times;
}

std::vector<Vec3> some_air_points(const Setup& setup, const Voxels& voxels) {
  const Triple<int>& cells = voxels.block.whole.cells;
  std::vector<Vec3> points;
  for (int z = 0; z < cells[2]; z += ceil_div(cells[2], 64)) {
    for (int y = 0; y < cells[1]; y += ceil_div(cells[1], 64)) {
      for (int x = 0; x < cells[0]; x += ceil_div(cells[0], 64)) {
        const Cell cell = Cell{x, y, z} - voxels.block.origin;
        if (voxels.block.own.holds(cell) && voxels.is_air(cell))
          points.push_back(setup.domain.centre({x, y, z}));
      }
    }
  }
  return points;
}

Range range_of(const Profile& profile, std::span<const Vec3> points, double horizon, const Ranks& ranks) {
  Range range;
  const auto take_in = [&](const std::vector<double>& values) {
    for (const double value : values) {
      if (std::isfinite(value)) range.take_in(value);
    }
  };
  if (!profile.varies_in_space()) {
    take_in(profile.at_times(times_up_to(horizon, profile.varies_in_time() ? 4096 : 0)));
    return range;
  }
  for (const double time : times_up_to(horizon, profile.varies_in_time() ? 24 : 0))
    take_in(profile.at(points, time));
  return {ranks.least(range.lowest), ranks.greatest(range.highest)};
}

}  // namespace lbm
