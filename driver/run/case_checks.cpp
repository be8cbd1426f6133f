#include "driver/run/case_checks.hpp"

#include <fmt/format.h>

#include "driver/run/history.hpp"
#include "io/case/suggestion.hpp"

namespace lbm {

InputError placed(const SetupError& error, const Node& document) {
  return InputError{fmt::format("{}: {}: {}", source_of(document, error.key()), error.key(), error.what())};
}

void check_columns(Simulation& simulation, const Outputs& outputs, bool is_stand_in) {
  // By key.
  std::map<std::string, std::string> watched;
  if (outputs.stop_when) watched["time.stop_when.steady"] = outputs.stop_when->column;
  for (const Threshold& each : outputs.thresholds)
    watched[fmt::format("time.stop_when.{}.{}", each.is_upper ? "above" : "below", each.column)] =
        each.column;
  for (const Controller& each : outputs.controllers)
    watched["controls." + each.name + ".sensor"] = each.sensor;
  if (watched.empty() && outputs.columns.empty()) return;
  const Row row = History(simulation, outputs).measure();
  Options names;
  for (const Column& column : row) {
    // A formula may have no value only at the start, as a ratio of zeros.
    const bool may_come =
        is_stand_in || outputs.columns.contains(column.name) || column.name.ends_with("_cadr");
    if ((column.value || may_come) && column.name != "time" && column.name != "step")
      names.emplace_back(column.name);
  }
  for (const auto& [key, name] : watched) {
    if (!is_among(name, names))
      throw SetupError(key, fmt::format("`{}` is no column of the history that can be watched. {}", name,
                                        suggest(name, names)));
  }
}

HostLoad host_load(const Case& definition) {
  const Setup& setup = definition.setup;
  HostLoad load;
  const auto add = [&](const SnapshotRequest& request) {
    // Writing a list of cells takes their corners too.
    constexpr double mesh_bytes = 40;
    const bool lists_cells = request.lists_cells(setup);
    (lists_cells ? load.per_active_cell : load.per_box_cell) +=
        request.bytes_per_cell(setup) + (lists_cells ? mesh_bytes : 0);
  };
  if (definition.outputs.snapshots) add(definition.outputs.snapshots->request);
  if (setup.time.average_from) add(mean_request(setup, definition.outputs));
  return load;
}

SnapshotRequest mean_request(const Setup& setup, const Outputs& outputs) {
  const SnapshotRequest* const snapshots = outputs.snapshots ? &outputs.snapshots->request : nullptr;
  SnapshotRequest request = mean_request(setup, outputs.comfort);
  if (snapshots == nullptr || !snapshots->cell_size) return request;
  request.cell_size = snapshots->cell_size;
  request.box = snapshots->box;
  return request;
}

void warn_of_empty_probes(const Plan& plan, const Outputs& outputs, Diagnostics& diagnostics) {
  for (const Probe& probe : outputs.probes) {
    if (probe.has_file) {
      const auto outside = std::count_if(probe.points.begin(), probe.points.end(), [&](const Vec3& point) {
        return !is_within_reach(plan.setup().domain, point);
      });
      if (outside == 0) continue;
      diagnostics.warnings.push_back(
          fmt::format("Probe {} has {} of its points outside the domain, so their rows stay empty.",
                      probe.name, outside));
    } else if (const ThermalPlan* const solids = plan.thermal_plan();
               !probe.shape && solids != nullptr && solids->weights_at(probe.points.front())) {
      continue;
    } else if (probe.shape ? !holds_air(plan, *probe.shape)
                           : !plan.ranks().any(!stencil_at(plan, probe.points.front()).empty())) {
      diagnostics.warnings.push_back(fmt::format(
          "Probe {} lies inside a solid or holds no cell, so its columns stay empty.", probe.name));
    }
  }
}

}  // namespace lbm
