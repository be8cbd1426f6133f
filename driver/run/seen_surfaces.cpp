#include "driver/run/seen_surfaces.hpp"

#include "solver/base/parallel.hpp"
#include "solver/monitors/wall_sampler.hpp"

namespace lbm {
namespace {

/// Pixels of one square of the picture that see the same piece of surface share a sample.
struct PixelGroups {
  /// For each pixel; negative if it sees nothing.
  std::vector<int> group_of;
  /// For each group, its pixel that is nearest to the square's middle.
  std::vector<int> leaders;
};

bool are_alike(const DepthMap& view, int pixel, int other, double reach) {
  return view[pixel].surface == view[other].surface &&
         dot(normal_of(view[pixel]), normal_of(view[other])) > 0.8 &&
         std::abs(dot(view.point_at(pixel) - view.point_at(other), normal_of(view[other]))) < reach;
}

PixelGroups group_pixels(const DepthMap& view, int side) {
  std::vector<std::array<int, 2>> places;
  for (int i = 0; i < side * side; ++i) places.push_back({i % side, i / side});
  std::ranges::stable_sort(places, {}, [&](const std::array<int, 2>& place) {
    return std::abs(2 * place[0] + 1 - side) + std::abs(2 * place[1] + 1 - side);
  });
  PixelGroups groups{std::vector(view.count(), -1)};
  for (int bottom = 0; bottom < view.height(); bottom += side) {
    for (int left = 0; left < view.width(); left += side) {
      const auto first = static_cast<int>(groups.leaders.size());
      for (const auto& [x, y] : places) {
        const int pixel = (bottom + y) * view.width() + left + x;
        if (left + x >= view.width() || pixel >= view.count() || view[pixel].surface < 0) continue;
        int group = first;
        while (group < std::ssize(groups.leaders) &&
               !are_alike(view, pixel, groups.leaders[group], 0.5 * side * view.pixel_size()))
          ++group;
        if (group == std::ssize(groups.leaders)) groups.leaders.push_back(pixel);
        groups.group_of[pixel] = group;
      }
    }
  }
  return groups;
}

/// Sets the values of those leaders that see a part of a grid, which is null for the resting one.
void read_leaders(Simulation& resting, const TurningGrid* grid, const DepthMap& view,
                  const std::vector<int>& leaders, SeenValues& values) {
  Simulation& simulation = grid != nullptr ? grid->simulation() : resting;
  const Attitude attitude = grid != nullptr ? grid->attitude() : Attitude{};
  std::vector<int> own;
  std::vector<Hit> hits;
  std::vector<Vec3> points;
  for (const int pixel : leaders) {
    const int part = view[pixel].surface - face_count;
    if ((part < 0 ? nullptr : resting.grid_of(part)) != grid) continue;
    Hit hit{view[pixel].surface, view[pixel].triangle, view.point_at(pixel), normal_of(view[pixel])};
    if (grid != nullptr) {
      hit.point = attitude.point_at_start(hit.point);
      hit.normal = turned_about(attitude.axis, -attitude.angle, hit.normal);
    }
    hit.level = grid != nullptr ? grid->level().number() : simulation.setup().level_at(hit.point);
    own.push_back(pixel);
    hits.push_back(hit);
    points.push_back(hit.point +
                     facet_clearance * simulation.levels()[hit.level].units().length * hit.normal);
  }
  if (own.empty()) return;
  const PointSampler sampler(simulation, points, false);
  for (std::size_t i = 0; i < own.size(); ++i) values.is_wetted[own[i]] = sampler.is_in_air(i);
  const bool of_means = resting.sample_count() > 0;
  if (of_means) {
    for (auto pixel = own.begin(); const std::optional<Statistics>& kept : sampler.read_statistics())
      values.pressures[*pixel++] = kept ? static_cast<float>(kept->mean.pressure) : NAN;
  } else {
    for (auto pixel = own.begin(); const std::optional<Reading>& now : sampler.read())
      values.pressures[*pixel++] = now ? static_cast<float>(now->pressure) : NAN;
  }
  if (!simulation.setup().heat) return;
  const std::vector<double> air = sampler.read_scalars(of_means).front();
  parallel_for(std::ssize(own), [&](Index i) {
    if (!sampler.is_in_air(i)) return;
    try {
      values.temperatures[own[i]] =
          static_cast<float>(wall_temperature(simulation, hits[i], air[i], of_means));
    } catch (const SetupError&) {
      // Two boundaries overlap here, by too little for any link to have met both.
      values.temperatures[own[i]] = static_cast<float>(air[i]);
    }
  });
}

/// A running mean over one square's width along each row or column, which turns the squares' steps into
/// slopes. It stops at edges.
void smooth_along(const DepthMap& view, bool is_row, int side, std::vector<float>& values) {
  const int stride = is_row ? 1 : view.width();
  const int count = is_row ? view.width() : view.height();
  parallel_for(is_row ? view.height() : view.width(), [&](Index line) {
    const int start = static_cast<int>(line) * (is_row ? view.width() : 1);
    std::vector<double> sums;
    for (int begin = 0, end = 0; begin < count; begin = std::max(end, begin + 1)) {
      sums.assign(1, 0);
      for (end = begin; end < count && std::isfinite(values[start + end * stride]); ++end) {
        const int pixel = start + end * stride;
        if (end > begin && !(view.are_joined(pixel, pixel - stride) &&
                             dot(normal_of(view[pixel]), normal_of(view[pixel - stride])) > 0.8))
          break;
        sums.push_back(sums.back() + values[pixel]);
      }
      for (int i = 0; i < end - begin; ++i) {
        const int low = std::max(0, i - side / 2);
        const int high = std::min(end - begin, i + side / 2 + 1);
        values[start + (begin + i) * stride] = static_cast<float>((sums[high] - sums[low]) / (high - low));
      }
    }
  });
}

}  // namespace

SeenValues read_seen_surfaces(Simulation& simulation, const DepthMap& view) {
  const double finest = simulation.levels().back().units().length;
  const int side = static_cast<int>(std::clamp(0.5 * finest / view.pixel_size(), 3.0, 31.0)) | 1;
  const PixelGroups groups = group_pixels(view, side);
  SeenValues values{std::vector<bool>(view.count()), std::vector<float>(view.count(), NAN),
                    std::vector<float>(simulation.setup().heat ? view.count() : 0, NAN)};
  read_leaders(simulation, nullptr, view, groups.leaders, values);
  for (const TurningGrid& grid : simulation.turning_grids())
    read_leaders(simulation, &grid, view, groups.leaders, values);
  for (int pixel = 0; pixel < view.count(); ++pixel) {
    if (groups.group_of[pixel] < 0) continue;
    const int leader = groups.leaders[groups.group_of[pixel]];
    values.is_wetted[pixel] = values.is_wetted[leader];
    values.pressures[pixel] = values.pressures[leader];
    if (!values.temperatures.empty()) values.temperatures[pixel] = values.temperatures[leader];
  }
  for (std::vector<float>* field : {&values.pressures, &values.temperatures}) {
    if (field->empty()) continue;
    for (const bool is_row : {true, false}) smooth_along(view, is_row, side, *field);
  }
  return values;
}

}  // namespace lbm
