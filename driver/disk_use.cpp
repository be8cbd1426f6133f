#include "driver/disk_use.hpp"

#include "kernels/records.hpp"

namespace lbm {
namespace {

double times_written(const Interval& every, const Schedule& schedule) {
  if (!every.steps && !every.time) return 1;
  const double apart = every.steps ? static_cast<double>(*every.steps)
                                   : std::max(1.0, every.time.value_or(0) / schedule.time_step);
  return 1 + std::ceil(static_cast<double>(schedule.steps) / apart - 1e-6);
}

double snapshot_bytes(const Setup& setup, const SnapshotRequest& request) {
  const Vec3 cells = to_vec3(request.box ? request.box->size() : setup.domain.cells);
  return cells[0] * cells[1] * cells[2] * request.bytes_per_cell(setup.precision);
}

/// The new one is whole before the oldest goes. Those that only real time brings on are not counted.
double checkpoints_bytes(const Setup& setup, const CheckpointOutput& output, const Schedule& schedule,
                         Storage storage) {
  if (!output.at_end) return 0;
  const bool has_means = setup.time.average_from.has_value();
  const Index floats = setup.scalars.empty() ? 0 : 2 + std::ssize(setup.scalars) * (has_means ? 3 : 2);
  const Index per_cell = record_bytes(storage) + floats * Index{sizeof(float)} +
                         (has_means ? Index{sizeof(CellMeans::Record)} : 0);
  const double count =
      output.every_seconds ? Bounds::far : std::max(1.0, times_written(output.every, schedule) - 1);
  return std::min(count, output.keep + 1.0) * static_cast<double>(per_cell) * setup.domain.cell_count();
}

/// Triangles that are no longer than a cell, with their corners and their values.
double surface_bytes(const Setup& setup) {
  double count = 0;
  for (const Part& part : setup.parts) {
    for (int face = 0; face < std::ssize(part.mesh.faces); ++face) {
      const Triangle triangle = part.mesh.triangle(face);
      if (!bounds_of(triangle).overlaps(setup.domain.bounds())) continue;
      count += std::max(1.0, 8 * length(area_vector(triangle)) / std::pow(setup.domain.cell_size, 2));
    }
  }
  return count * (setup.time.average_from ? 92 : 64);
}

}  // namespace

double disk_use(const Case& definition, const Schedule& schedule, Storage storage) {
  const Setup& setup = definition.setup;
  const Outputs& outputs = definition.outputs;
  const auto scalars = static_cast<double>(setup.scalars.size());
  const double with_means = setup.time.average_from ? 2.25 : 1;
  constexpr double report_bytes = 5e5;
  double bytes = report_bytes + checkpoints_bytes(setup, outputs.checkpoints, schedule, storage);
  if (const auto& snapshots = outputs.snapshots)
    bytes += times_written(snapshots->every, schedule) * snapshot_bytes(setup, snapshots->request);
  if (setup.time.average_from) bytes += snapshot_bytes(setup, mean_request(setup, outputs.comfort));
  for (const Plane& plane : outputs.planes) {
    const double per_point = with_means * (17 + 4 * scalars) + (plane.ground ? sizeof(Vec3) : 0);
    bytes += times_written(plane.every, schedule) * per_point * setup.domain.cell_count() /
             setup.domain.cells[plane.axis];
  }
  if (outputs.surfaces) bytes += times_written(*outputs.surfaces, schedule) * surface_bytes(setup);
  if (const auto& every = outputs.history) {
    const double rows = every->steps || every->time ? times_written(*every, schedule)
                                                    : std::min(1000.0, static_cast<double>(schedule.steps));
    const auto owners =
        static_cast<double>(1 + setup.parts.size() + setup.boundaries.size() + outputs.probes.size());
    constexpr double bytes_per_number = 16;
    bytes += rows * owners * (5 + scalars) * bytes_per_number;
  }
  return bytes;
}

}  // namespace lbm
