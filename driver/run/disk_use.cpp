#include "driver/run/disk_use.hpp"

#include <numeric>

#include "driver/run/case_checks.hpp"
#include "driver/run/plane_points.hpp"
#include "solver/planning/processes.hpp"

namespace lbm {
namespace {

double times_written(const Interval& every, const Schedule& schedule) {
  if (!every.steps && !every.time) return 1;
  const double apart = every.steps
                           ? static_cast<double>(*every.steps)
                           : std::max(1.0, every.time.value_or(0) / schedule.mean_step_by(schedule.steps));
  return 1 + std::ceil(static_cast<double>(schedule.steps) / apart - 1e-6);
}

double snapshot_bytes(const Setup& setup, const SnapshotRequest& request,
                      const std::vector<double>& level_cells) {
  // A hexahedron with about one corner of its own.
  constexpr double mesh_bytes = 55;
  if (request.lists_cells(setup))
    return std::reduce(level_cells.begin(), level_cells.end()) * (request.bytes_per_cell(setup) + mesh_bytes);
  const Vec3 cells = to_vec3(request.box ? request.box->size() : setup.domain.cells);
  return cells[0] * cells[1] * cells[2] * request.bytes_per_cell(setup);
}

/// The new one is whole before the oldest goes. Of the default ones, only that at the end is certain.
double most_checkpoints(const Case& definition, const Schedule& schedule) {
  const CheckpointOutput& output = definition.outputs.checkpoints;
  if (!output.at_end) return 0;
  if (definition.document.child("output")->child("checkpoints")->child("every")->text == "auto") return 1;
  const double count =
      output.every_seconds ? Bounds::far : std::max(1.0, times_written(output.every, schedule) - 1);
  return std::min(count, output.keep + 1.0);
}

double bytes_of_checkpoint(const Setup& setup, Storage storage, const std::vector<double>& level_cells) {
  double bytes = 0;
  for (int level = 0; level < std::ssize(level_cells); ++level)
    bytes +=
        static_cast<double>(fields_of(setup, level, storage).checkpoint_bytes(true)) * level_cells[level];
  return bytes;
}

/// Triangles that are no longer than a cell, with their corners and their values.
double surface_bytes(const Setup& setup, double cell_size) {
  double count = 0;
  for (const Part& part : setup.parts) {
    for (int face = 0; face < std::ssize(part.mesh.faces); ++face) {
      const Triangle triangle = part.mesh.triangle(face);
      if (!bounds_of(triangle).overlaps(setup.domain.bounds())) continue;
      count += std::max(1.0, 8 * length(area_vector(triangle)) / std::pow(cell_size, 2));
    }
  }
  return count * (setup.time.average_from ? 92 : 64);
}

}  // namespace

double disk_use(const Case& definition, const Schedule& schedule, Storage storage,
                const std::vector<double>& level_cells) {
  const Setup& setup = definition.setup;
  const Outputs& outputs = definition.outputs;
  const auto scalars = static_cast<double>(setup.scalars.size());
  const auto level_count = static_cast<int>(level_cells.size());
  const double with_means = setup.time.average_from ? 2.25 : 1;
  constexpr double report_bytes = 5e5;
  double bytes = report_bytes +
                 most_checkpoints(definition, schedule) * bytes_of_checkpoint(setup, storage, level_cells);
  if (const auto& snapshots = outputs.snapshots)
    bytes +=
        times_written(snapshots->every, schedule) * snapshot_bytes(setup, snapshots->request, level_cells);
  if (setup.time.average_from) bytes += snapshot_bytes(setup, mean_request(setup, outputs), level_cells);
  for (const Plane& plane : outputs.planes) {
    const double per_point = with_means * (17 + 4 * scalars) + (plane.ground ? sizeof(Vec3) : 0);
    bytes += times_written(plane.every, schedule) * per_point *
             static_cast<double>(image_of_plane(setup.domain, level_count, plane).points.count());
  }
  if (outputs.surfaces)
    bytes += times_written(*outputs.surfaces, schedule) *
             surface_bytes(setup, setup.domain.lattice(level_count - 1).cell_size);
  if (const auto& every = outputs.history) {
    const double rows = every->steps || every->time ? times_written(*every, schedule)
                                                    : std::min(1000.0, static_cast<double>(schedule.steps));
    const auto owners =
        static_cast<double>(1 + setup.parts.size() + setup.boundaries.size() + outputs.probes.size());
    constexpr double bytes_per_number = 16;
    // The spectra have up to as many.
    bytes += (setup.time.average_from ? 2 : 1) * rows * owners * (5 + scalars) * bytes_per_number;
  }
  return bytes;
}

}  // namespace lbm
