#include "solver/monitors/point_sampler.hpp"

#include "solver/base/parallel.hpp"

namespace lbm {

namespace {

/// Sets the velocities of the results at walls, each from `source_of(its number)` unless that is null.
template <class T, class Source>
void follow_walls(const Simulation& simulation, const std::vector<std::pair<Index, NearWall>>& walls,
                  std::vector<T>& results, const Source& source_of) {
  const std::vector<std::optional<Vec3>> motions = wall_velocities_at(
      simulation, std::ssize(walls), [&](Index i) -> const Hit& { return walls[i].second.hit; });
  parallel_for(std::ssize(walls), [&](Index i) {
    const T* const source = source_of(i);
    if (source == nullptr) return;
    const Vec3 motion = (1 / simulation.units().speed()) * motions[i].value_or(Vec3{});
    WallProfile(simulation, walls[i].second, motion, Statistics{*source}.mean.velocity)
        .apply(*source, results[walls[i].first]);
  });
}

}  // namespace

bool is_within_reach(const Domain& domain, const Vec3& point) {
  // `max` may have moved by half a cell.
  return domain.bounds().grown(0.501 * domain.cell_size).contains(point);
}

PointStencil stencil_at(const Plan& plan, const Vec3& point) {
  if (!is_within_reach(plan.setup().domain, point)) return {};
  const Voxels& voxels = plan.voxels_at(point);
  return voxels.block.own_in_whole().holds(voxels.block.lattice.nearest_cell(point))
             ? visible_active(voxels, point)
             : PointStencil{};
}

PointSampler::PointSampler(Simulation& simulation, const std::vector<Vec3>& points, bool follows_walls)
    : simulation_(simulation),
      stencils_(simulation.device(), 0),
      own_counts_(simulation.levels().size()),
      results_(simulation.device(), 0),
      places_(points.size(), -1) {
  std::vector<PointStencil> found(points.size());
  std::vector<int> levels(points.size());
  parallel_for(std::ssize(points), [&](Index i) {
    found[i] = stencil_at(simulation, points[i]);
    if (!found[i].empty()) levels[i] = simulation.setup().level_at(points[i]);
  });
  std::vector<Index> numbers;
  std::vector<PointStencil> stencils;
  for (int level = 0; level < std::ssize(own_counts_); ++level) {
    for (Index i = 0; i < std::ssize(points); ++i) {
      if (found[i].empty() || levels[i] != level) continue;
      numbers.push_back(i);
      stencils.push_back(found[i]);
      ++own_counts_[level];
    }
  }
  all_counts_ = own_counts_;
  simulation.ranks().add_up(std::span(all_counts_));
  stencils_ = Buffer<PointStencil>(simulation.device(), stencils);
  near_walls_ = parallel_collect<std::pair<Index, NearWall>>(
      follows_walls ? std::ssize(numbers) : 0, [&](Index i, auto& walls) {
        if (auto wall = find_near_wall(simulation, points[numbers[i]], stencils[i]))
          walls.emplace_back(i, std::move(*wall));
      });
  Index place = 0;
  for (const Index number : simulation.ranks().gather<Index>(numbers)) places_[number] = place++;
  if (follows_walls) place_anchors(numbers);
  if (simulation.solids() == nullptr || !follows_walls) return;
  in_solids_ = parallel_collect<std::pair<Index, Weights>>(std::ssize(points), [&](Index i, auto& inside) {
    if (auto weights = is_in_air(i) ? std::nullopt : simulation.solids()->weights_at(points[i]))
      inside.emplace_back(i, std::move(*weights));
  });
}

/// An anchor may lie in another rank's block, so all ranks learn of it.
void PointSampler::place_anchors(const std::vector<Index>& numbers) {
  struct Placed {
    Index place;
    WallPoint point;
  };
  std::vector<Placed> mine;
  for (const auto& [own_place, wall] : near_walls_) {
    if (wall.needs_anchor) mine.push_back({places_[numbers[own_place]], wall});
  }
  std::vector<Vec3> anchors;
  for (const auto& [place, point] : simulation_.ranks().gather<Placed>(mine)) {
    anchored_.emplace_back(place, NearWall{point, true, {{anchor_height, 1}}, true});
    anchors.push_back(anchored_.back().second.anchor(simulation_.setup().domain));
  }
  if (!anchors.empty()) anchors_ = std::make_unique<PointSampler>(simulation_, anchors, false);
}

void PointSampler::for_levels(const std::function<void(const Level&, Index, Index)>& visit) const {
  Index first = 0;
  for (const Level& level : simulation_.levels()) {
    if (all_counts_[level.number()] > 0) visit(level, first, own_counts_[level.number()]);
    first += own_counts_[level.number()];
  }
}

template <class T>
T* PointSampler::room_for(Index count) const {
  if (const Index bytes = count * Index{sizeof(T)}; results_.bytes() < bytes)
    results_ = Buffer<char>(simulation_.device(), bytes);
  return reinterpret_cast<T*>(results_.data());
}

template <class T>
std::vector<T> PointSampler::interpolate() const {
  T* const results = room_for<T>(stencils_.count());
  for_levels([&](const Level& level, Index first, Index count) {
    level.interpolate(stencils_.data() + first, count, results + first);
  });
  std::vector<T> mine(stencils_.count());
  simulation_.device().copy(mine.data(), results, stencils_.count() * Index{sizeof(T)});

  follow_walls(simulation_, near_walls_, mine, [&](Index i) { return &mine[near_walls_[i].first]; });
  std::vector<T> all =
      simulation_.ranks().count() == 1 ? std::move(mine) : simulation_.ranks().gather<T>(mine);
  if (!anchors_) return all;
  const std::vector<T> above = anchors_->interpolate<T>();
  follow_walls(simulation_, anchored_, all,
               [&](Index i) { return anchors_->is_in_air(i) ? &above[anchors_->places_[i]] : nullptr; });
  return all;
}

std::vector<std::optional<Reading>> PointSampler::read() const {
  if (places_.empty()) return {};
  const std::vector<Sample> samples = interpolate<Sample>();
  std::vector<std::optional<Reading>> readings(places_.size());
  for (std::size_t point = 0; point < places_.size(); ++point) {
    if (is_in_air(point)) readings[point] = simulation_.to_reading(samples[places_[point]]);
  }
  return readings;
}

std::vector<std::optional<Statistics>> PointSampler::read_statistics() const {
  std::vector<std::optional<Statistics>> result(places_.size());
  if (simulation_.sample_count() == 0) return result;
  const std::vector<Statistics> all = interpolate<Statistics>();
  const Units& units = simulation_.units();
  for (std::size_t point = 0; point < places_.size(); ++point) {
    if (!is_in_air(point)) continue;
    const Statistics& kept = all[places_[point]];
    result[point] = {{units.pressure_in_si(kept.mean.pressure), units.speed() * kept.mean.velocity},
                     {units.pressure() * kept.rms.pressure, units.speed() * kept.rms.velocity},
                     units.speed() * kept.mean_speed,
                     units.speed() * kept.rms_speed,
                     units.pressure_in_si(kept.lowest_pressure),
                     units.pressure_in_si(kept.highest_pressure)};
  }
  return result;
}

std::vector<std::vector<double>> PointSampler::read_scalars(bool of_means) const {
  const std::vector<Scalar>& scalars = simulation_.setup().scalars;
  std::vector result(scalars.size(), std::vector<double>(places_.size(), NAN));
  if (scalars.empty() || places_.empty() || (of_means && simulation_.sample_count() == 0)) return result;
  std::vector<double> mine(stencils_.count() * scalars.size());
  auto* const results = room_for<double>(std::ssize(mine));
  for_levels([&](const Level& level, Index first, Index count) {
    level.interpolate(stencils_.data() + first, count, of_means, results + first * std::ssize(scalars));
  });
  simulation_.device().copy(mine.data(), results, std::ssize(mine) * Index{sizeof(double)});
  const std::vector<double> all = simulation_.ranks().gather<double>(mine);
  for (std::size_t point = 0; point < places_.size(); ++point) {
    for (std::size_t n = 0; n < scalars.size() && is_in_air(point); ++n)
      result[n][point] = scalars[n].ambient + all[places_[point] * scalars.size() + n];
  }
  for (const auto& [point, weights] : in_solids_)
    result.front()[point] = simulation_.solids()->temperature(weights, of_means);
  return result;
}

}  // namespace lbm
