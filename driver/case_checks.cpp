#include "driver/case_checks.hpp"

#include <fmt/core.h>

#include "driver/history.hpp"
#include "io/case/suggestion.hpp"

namespace lbm {

InputError placed(const SetupError& error, const Node& document) {
  return InputError{fmt::format("{}: {}: {}", source_of(document, error.key()), error.key(), error.what())};
}

void check_stop_rule(Simulation& simulation, const Outputs& outputs, bool is_stand_in) {
  if (!outputs.stop_when) return;
  const Row row = History(simulation, outputs).measure();
  Options names;
  for (const Column& column : row) {
    if ((column.value || is_stand_in) && column.name != "time" && column.name != "step")
      names.emplace_back(column.name);
  }
  const std::string& name = outputs.stop_when->column;
  if (is_among(name, names)) return;
  throw SetupError(
      "time.stop_when.steady",
      fmt::format("`{}` is no column of the history that has a mean. {}", name, suggest(name, names)));
}

double host_bytes_per_cell(const Case& definition) {
  const Setup& setup = definition.setup;
  const auto& snapshots = definition.outputs.snapshots;
  return (snapshots ? snapshots->request.bytes_per_cell(setup.precision) : 0) +
         (setup.time.average_from
              ? mean_request(setup, definition.outputs.comfort).bytes_per_cell(setup.precision)
              : 0);
}

void warn_of_empty_probes(const Plan& plan, const Outputs& outputs, Remarks& remarks) {
  for (const Probe& probe : outputs.probes) {
    if (probe.has_file) {
      const auto outside = std::count_if(probe.points.begin(), probe.points.end(), [&](const Vec3& point) {
        return !is_within_reach(plan.setup().domain, point);
      });
      if (outside == 0) continue;
      remarks.warnings.push_back(
          fmt::format("Probe {} has {} of its points outside the domain, so their rows stay empty.",
                      probe.name, outside));
    } else if (!plan.ranks().any(probe.shape ? !cells_of_probe(plan, *probe.shape).empty()
                                             : !stencil_at(plan, probe.points.front()).empty())) {
      remarks.warnings.push_back(fmt::format(
          "Probe {} lies inside a solid or holds no cell, so its columns stay empty.", probe.name));
    }
  }
}

}  // namespace lbm
