#include "solver/monitors/shape_sampler.hpp"

#include "solver/geometry/shape_cells.hpp"

namespace lbm {

std::vector<Cell> cells_of_probe(const Plan& plan, const Mesh& shape) {
  const Surface surface(shape, Holes::close);
  return air_cells_in(plan.setup().domain, plan.voxels(), surface, usual_reach(surface));
}

ShapeSampler::ShapeSampler(Simulation& simulation, const Mesh& shape)
    : simulation_(simulation),
      cells_(simulation.device(), cells_of_probe(simulation, shape)),
      count_(simulation.ranks().sum(cells_.count())) {}

std::optional<ShapeSampler::Means> ShapeSampler::read() const {
  if (count_ == 0) return std::nullopt;
  const CellSums sums = simulation_.flow().measure_cells(selection());
  const auto mean = [&](const ExactSum& sum) { return sum.value() / static_cast<double>(count_); };
  return Means{
      simulation_.to_reading(
          {mean(sums.pressure), {mean(sums.velocity[0]), mean(sums.velocity[1]), mean(sums.velocity[2])}}),
      simulation_.units().speed() * mean(sums.speed)};
}

std::vector<double> ShapeSampler::read_scalars(bool of_means) const {
  std::vector<double> means;
  const Flow& flow = simulation_.flow();
  for (const Scalar& scalar : simulation_.setup().scalars) {
    const double sum =
        flow.transport().measure(flow.field(), selection(), static_cast<int>(means.size()), of_means).value;
    means.push_back(count_ == 0 ? NAN : scalar.ambient + sum / static_cast<double>(count_));
  }
  return means;
}

}  // namespace lbm
