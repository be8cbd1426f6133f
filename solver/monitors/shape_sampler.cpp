#include "solver/monitors/shape_sampler.hpp"

#include "solver/parallel.hpp"

namespace lbm {
namespace {

std::vector<Cell> air_cells_in(const Simulation& simulation, const Mesh& shape) {
  const Domain& domain = simulation.setup().domain;
  const Block& block = simulation.block();
  const Surface surface(shape, Holes::close);
  const double reach = (surface.volume() > 0 ? 1e-6 : 0.5 + 1e-6) * domain.cell_size;
  const Bounds bounds = shape.bounds().grown(reach);
  const Box near =
      Box{domain.nearest_cell(bounds.min), domain.nearest_cell(bounds.max) + Cell{1, 1, 1}}.overlap(
          block.own_in_whole());
  std::vector<std::vector<Cell>> by_row(near.rows().count());
  parallel_for(std::ssize(by_row), [&](Index row) {
    Cell cell = near.rows().start(row);
    for (cell[0] = near.begin[0]; cell[0] < near.end[0]; ++cell[0]) {
      const Vec3 centre = domain.centre(cell);
      if (simulation.voxels().is_air(cell - block.origin) &&
          (surface.encloses(centre) || surface.passes_within(reach, centre))) {
        by_row[row].push_back(cell - block.origin);
      }
    }
  });
  return joined(by_row);
}

}  // namespace

ShapeSampler::ShapeSampler(Simulation& simulation, const Mesh& shape)
    : simulation_(simulation),
      cells_(simulation.device(), air_cells_in(simulation, shape)),
      count_(simulation.ranks().sum(cells_.count())) {}

std::optional<ShapeSampler::Means> ShapeSampler::read() const {
  if (count_ == 0) return std::nullopt;
  const CellSums sums = simulation_.flow().measure_cells({.list = cells_.data(), .count = cells_.count()});
  const auto mean = [&](const ExactSum& sum) { return sum.value() / static_cast<double>(count_); };
  return Means{
      simulation_.to_reading(
          {mean(sums.pressure), {mean(sums.velocity[0]), mean(sums.velocity[1]), mean(sums.velocity[2])}}),
      simulation_.units().speed() * mean(sums.speed)};
}

}  // namespace lbm
