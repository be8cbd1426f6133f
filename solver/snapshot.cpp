#include "solver/snapshot.hpp"

namespace lbm {
namespace {

template <class Real>
void read_flow(Simulation& simulation, const SnapshotRequest& request, const Selection& selection,
               Snapshot& snapshot) {
  std::vector<Real> velocity(request.velocity ? 3 * selection.count : 0);
  std::vector<Real> pressure(request.pressure ? selection.count : 0);
  simulation.flow().read(selection, [&](Index first, std::span<const Sample> samples) {
#pragma omp parallel for
    for (Index i = 0; i < std::ssize(samples); ++i) {
      const Reading reading = simulation.to_reading(samples[i]);
      if (request.pressure) pressure[first + i] = static_cast<Real>(reading.pressure);
      for (int axis = 0; request.velocity && axis < 3; ++axis) {
        velocity[3 * (first + i) + axis] = static_cast<Real>(reading.velocity[axis]);
      }
    }
  });
  if (request.velocity) snapshot.arrays.push_back({"velocity", 3, std::move(velocity)});
  if (request.pressure) snapshot.arrays.push_back({"pressure", 1, std::move(pressure)});
  if (!request.distributions) return;

  std::vector<Real> populations(direction_count * selection.count);
  simulation.flow().read_populations(selection, [&](Index first, std::span<const double> piece) {
    const Index cells = std::ssize(piece) / direction_count;
    for (Index i = 0; i < std::ssize(piece); ++i) {
      populations[i / cells * selection.count + first + i % cells] = static_cast<Real>(piece[i]);
    }
  });
  snapshot.distributions = {"distributions", 1, std::move(populations)};
}

PointArray solid_array(const Voxels& voxels, const Selection& selection) {
  std::vector<std::uint8_t> solid(selection.count);
#pragma omp parallel for
  for (Index i = 0; i < selection.count; ++i)
    solid[i] = voxels.is_air(selection.cell(voxels.grid, i)) ? 0 : 1;
  return {"solid", 1, std::move(solid)};
}

}  // namespace

double SnapshotRequest::bytes_per_cell(Precision precision) const {
  const int numbers = (velocity ? 3 : 0) + (pressure ? 1 : 0) + (distributions ? direction_count : 0);
  const double bytes = precision == Precision::double_precision ? sizeof(double) : sizeof(float);
  return (numbers * bytes + 1) / std::pow(stride, 3);
}

Snapshot take_snapshot(Simulation& simulation, const SnapshotRequest& request) {
  const Domain& domain = simulation.setup().domain;
  Snapshot snapshot{.time = simulation.time(),
                    .step = simulation.step(),
                    .units = simulation.units(),
                    .points = {},
                    .origin = domain.centre({}),
                    .spacing = request.stride * domain.cell_size,
                    .arrays = {},
                    .distributions = {}};
  Selection selection{.stride = request.stride, .count = 1};
  for (int axis = 0; axis < 3; ++axis) {
    snapshot.points[axis] = ceil_div(domain.cells[axis], request.stride);
    selection.count *= snapshot.points[axis];
  }
  if (simulation.setup().precision == Precision::double_precision) {
    read_flow<double>(simulation, request, selection, snapshot);
  } else {
    read_flow<float>(simulation, request, selection, snapshot);
  }
  snapshot.arrays.push_back(solid_array(simulation.voxels(), selection));
  return snapshot;
}

}  // namespace lbm
