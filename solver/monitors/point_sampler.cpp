#include "solver/monitors/point_sampler.hpp"

#include "solver/parallel.hpp"

namespace lbm {

bool is_within_reach(const Domain& domain, const Vec3& point) {
  // `max` may have moved by half a cell.
  return domain.bounds().grown(0.501 * domain.cell_size).contains(point);
}

std::vector<Neighbour> stencil_at(const Plan& plan, const Vec3& point) {
  const Domain& domain = plan.setup().domain;
  if (!is_within_reach(domain, point) || !plan.block().own_in_whole().holds(domain.nearest_cell(point)))
    return {};
  return visible_air(plan.setup(), plan.voxels(), point);
}

/// Of this rank's points in the air.
struct PointSampler::Stencils {
  Stencils(const Simulation& simulation, const std::vector<Vec3>& points) : point_count(points.size()) {
    std::vector<std::vector<Neighbour>> by_point(points.size());
    parallel_for(std::ssize(points), [&](Index i) { by_point[i] = stencil_at(simulation, points[i]); });
    neighbours = joined(by_point);
    for (Index i = 0; i < std::ssize(points); ++i) {
      if (by_point[i].empty()) continue;
      numbers.push_back(i);
      starts.push_back(starts.back() + std::ssize(by_point[i]));
    }
  }

  std::size_t point_count;
  std::vector<Index> numbers;
  std::vector<Index> starts{0};
  std::vector<Neighbour> neighbours;
};

PointSampler::PointSampler(Simulation& simulation, const std::vector<Vec3>& points)
    : PointSampler(simulation, Stencils(simulation, points)) {}

PointSampler::PointSampler(Simulation& simulation, const Stencils& stencils)
    : simulation_(simulation),
      neighbours_(simulation.device(), stencils.neighbours),
      starts_(simulation.device(), stencils.starts),
      results_(simulation.device(), std::ssize(stencils.numbers)),
      scalar_results_(simulation.device(), results_.count() * std::ssize(simulation.setup().scalars)),
      places_(stencils.point_count, -1) {
  Index place = 0;
  for (const Index number : simulation.ranks().gather<Index>(stencils.numbers)) places_[number] = place++;
}

template <class T>
std::vector<T> PointSampler::interpolate() const {
  simulation_.flow().interpolate(neighbours_.data(), starts_.data(), results_.count(),
                                 reinterpret_cast<T*>(results_.data()));
  std::vector<T> mine(results_.count());
  simulation_.device().copy(mine.data(), results_.data(), results_.count() * Index{sizeof(T)});
  if (simulation_.ranks().count() == 1) return mine;
  return simulation_.ranks().gather<T>(mine);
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
  if (simulation_.flow().sample_count() == 0) return result;
  const std::vector<Statistics> all = interpolate<Statistics>();
  const double speed = simulation_.units().speed();
  const double pressure = simulation_.units().pressure();
  const auto in_si = [&](const Sample& sample) {
    return Sample{pressure * sample.pressure, speed * sample.velocity};
  };
  for (std::size_t point = 0; point < places_.size(); ++point) {
    if (!is_in_air(point)) continue;
    const Statistics& kept = all[places_[point]];
    result[point] = {in_si(kept.mean),
                     in_si(kept.rms),
                     speed * kept.mean_speed,
                     speed * kept.rms_speed,
                     pressure * kept.lowest_pressure,
                     pressure * kept.highest_pressure};
  }
  return result;
}

std::vector<std::vector<double>> PointSampler::read_scalars(bool of_means) const {
  const std::vector<Scalar>& scalars = simulation_.setup().scalars;
  std::vector result(scalars.size(), std::vector<double>(places_.size(), NAN));
  if (scalars.empty() || places_.empty() || (of_means && simulation_.flow().sample_count() == 0))
    return result;
  simulation_.flow().interpolate(neighbours_.data(), starts_.data(), results_.count(), of_means,
                                 scalar_results_.data());
  const std::vector<double> all = simulation_.ranks().gather<double>(scalar_results_.download());
  for (std::size_t point = 0; point < places_.size(); ++point) {
    for (std::size_t n = 0; n < scalars.size() && is_in_air(point); ++n)
      result[n][point] = scalars[n].ambient + all[places_[point] * scalars.size() + n];
  }
  return result;
}

}  // namespace lbm
