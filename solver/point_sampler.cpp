#include "solver/point_sampler.hpp"

#include "solver/parallel.hpp"

namespace lbm {
namespace {

std::vector<std::vector<Neighbour>> find_neighbours(const Simulation& simulation,
                                                    const std::vector<Vec3>& points) {
  const Voxels& voxels = simulation.voxels();
  std::vector<std::vector<Neighbour>> neighbours(points.size());
  parallel_for(std::ssize(points), [&](Index i) {
    if (!voxels.block.own_in_whole().holds(simulation.setup().domain.nearest_cell(points[i]))) return;
    neighbours[i] = visible_air(simulation.setup(), voxels, points[i]);
  });
  return neighbours;
}

std::vector<Cell> cells_of(const std::vector<std::vector<Neighbour>>& neighbours) {
  std::vector<Cell> cells;
  for (const std::vector<Neighbour>& some : neighbours) {
    for (const Neighbour& neighbour : some) cells.push_back(neighbour.cell);
  }
  return cells;
}

}  // namespace

PointSampler::PointSampler(Simulation& simulation, const std::vector<Vec3>& points)
    : simulation_(simulation),
      neighbours_(find_neighbours(simulation, points)),
      cells_(simulation.device(), cells_of(neighbours_)) {}

std::vector<std::optional<Reading>> PointSampler::read() const {
  if (neighbours_.empty()) return {};
  simulation_.flow().fill_ghosts();
  std::vector<Sample> samples;
  simulation_.flow().read({.list = cells_.data(), .count = cells_.count()},
                          [&](Index /*first*/, std::span<const Sample> piece) {
                            samples.insert(samples.end(), piece.begin(), piece.end());
                          });
  struct Found {
    std::size_t point;
    Reading reading;
  };
  std::vector<Found> found;
  auto sample = samples.begin();
  for (std::size_t point = 0; point < neighbours_.size(); ++point) {
    Sample mean{};
    for (const Neighbour& neighbour : neighbours_[point]) {
      mean.pressure += neighbour.weight * sample->pressure;
      for (int axis = 0; axis < 3; ++axis) {
        mean.velocity[axis] += neighbour.weight * neighbour.signs[axis] * sample->velocity[axis];
      }
      ++sample;
    }
    if (!neighbours_[point].empty()) found.push_back({point, simulation_.to_reading(mean)});
  }
  std::vector<std::optional<Reading>> readings(neighbours_.size());
  for (const Found& one : simulation_.ranks().gather<Found>(found)) readings[one.point] = one.reading;
  return readings;
}

}  // namespace lbm
