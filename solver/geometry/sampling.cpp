#include "solver/geometry/sampling.hpp"

#include <numbers>
#include <numeric>

namespace lbm {

std::vector<double> times_up_to(double horizon, int count, std::vector<double> marks) {
  std::vector<double> times{horizon};
  std::erase_if(marks, [&](double mark) { return mark < 0 || mark > horizon; });
  std::ranges::sort(marks);
  for (std::size_t i = 0; i < marks.size(); ++i)
    times.insert(times.end(), {marks[i], std::midpoint(marks[i], i > 0 ? marks[i - 1] : 0)});
  for (int i = 0; i < count; ++i) times.push_back(horizon * std::fmod(i * std::numbers::phi, 1.0));
  return times;
}

Vec3 even_point_in(const Bounds& box, Index number) {
  Vec3 point{0.8191725133961645, 0.6710436067037893, 0.5497004779019703};
  for (int axis = 0; axis < 3; ++axis)
    point[axis] =
        box.min[axis] + box.size()[axis] * std::fmod(0.5 + point[axis] * static_cast<double>(number), 1.0);
  return point;
}

std::vector<Vec3> some_air_points(const Setup& setup, const VoxelLevels& levels) {
  std::vector<Vec3> points;
  for (const Voxels& voxels : levels) {
    const Box box = voxels.level() == 0
                        ? voxels.block.whole.box()
                        : scaled(setup.covered_cells[voxels.level() - 1].bounds(), setup.domain.ratio());
    for (int z = box.begin[2]; z < box.end[2]; z += ceil_div(box.size()[2], 64)) {
      for (int y = box.begin[1]; y < box.end[1]; y += ceil_div(box.size()[1], 64)) {
        for (int x = box.begin[0]; x < box.end[0]; x += ceil_div(box.size()[0], 64)) {
          const Cell cell = Cell{x, y, z} - voxels.block.origin;
          if (voxels.block.own.holds(cell) && voxels.is_active(cell))
            points.push_back(voxels.block.lattice.centre({x, y, z}));
        }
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
    take_in(profile.at_times(times_up_to(horizon, profile.varies_in_time() ? 4096 : 0, profile.marks)));
    return range;
  }
  for (const double time : times_up_to(horizon, profile.varies_in_time() ? 24 : 0, profile.marks))
    take_in(profile.at(points, time));
  return {ranks.least(range.lowest), ranks.greatest(range.highest)};
}

Range initial_range(const Setup& setup, const VoxelLevels& levels, int scalar) {
  const Profile profile = setup.initial_value(scalar);
  return range_of(profile, profile.varies_in_space() ? some_air_points(setup, levels) : std::vector<Vec3>{},
                  0, levels.front().block.ranks);
}

}  // namespace lbm
