#include "solver/point_sampler.hpp"

#include "solver/parallel.hpp"

namespace lbm {
namespace {

std::vector<std::vector<Neighbour>> find_neighbours(const Simulation& simulation,
                                                    const std::vector<Vec3>& points) {
  const Voxels& voxels = simulation.voxels();
  std::vector<std::vector<Neighbour>> neighbours(points.size());
  parallel_for(std::ssize(points), [&](Index i) {
    neighbours[i] = visible_neighbours(simulation.setup(), voxels.cuts, points[i],
                                       [&](const Cell& cell) { return voxels.is_air(cell); });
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
  std::vector<Sample> samples;
  simulation_.flow().read({.list = cells_.data(), .count = cells_.count()},
                          [&](Index /*first*/, std::span<const Sample> piece) {
                            samples.insert(samples.end(), piece.begin(), piece.end());
                          });
  std::vector<std::optional<Reading>> readings;
  auto sample = samples.begin();
  for (const std::vector<Neighbour>& neighbours : neighbours_) {
    Sample mean{};
    for (const Neighbour& neighbour : neighbours) {
      mean.pressure += neighbour.weight * sample->pressure;
      for (int axis = 0; axis < 3; ++axis) {
        mean.velocity[axis] += neighbour.weight * neighbour.signs[axis] * sample->velocity[axis];
      }
      ++sample;
    }
    readings.push_back(neighbours.empty() ? std::nullopt : std::optional(simulation_.to_reading(mean)));
  }
  return readings;
}

}  // namespace lbm
