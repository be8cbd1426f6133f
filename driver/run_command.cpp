#include "driver/run_command.hpp"

#include <fmt/core.h>

#include "driver/history.hpp"
#include "driver/placement.hpp"
#include "driver/run.hpp"
#include "driver/signals.hpp"
#include "io/case/entry.hpp"
#include "io/earlier_run/earlier_run.hpp"
#include "solver/text.hpp"

namespace lbm {
namespace {

/// Gives a complaint of the solver its place in the file.
InputError placed(const SetupError& error, const Node& document) {
  return InputError{fmt::format("{}: {}: {}", source_of(document, error.key()), error.key(), error.what())};
}

void check_stop_rule(Simulation& simulation, const Outputs& outputs) {
  if (!outputs.stop_when) return;
  const Row row = History(simulation, outputs).measure();
  Options names;
  for (const Column& column : row) {
    if (column.value && column.name != "time" && column.name != "step") names.emplace_back(column.name);
  }
  const std::string& name = outputs.stop_when->column;
  if (std::count(names.begin(), names.end(), name) > 0) return;
  throw SetupError(
      "time.stop_when.steady",
      fmt::format("`{}` is no column of the history that has a mean. {}", name, suggest(name, names)));
}

/// Takes the case's setup.
std::unique_ptr<Simulation> start_simulation(Case& definition, const Opening& opening, Device& device,
                                             const Ranks& ranks, Remarks& remarks) {
  Setup& setup = definition.setup;
  const auto& snapshots = definition.outputs.snapshots;
  const double host_bytes =
      (snapshots ? snapshots->request.bytes_per_cell(setup.precision) : 0) +
      (setup.time.average_from
           ? mean_request(setup, definition.outputs.comfort).bytes_per_cell(setup.precision)
           : 0);
  try {
    setup.time.kept = opening.timing();
    if (definition.earlier_run && !setup.time.kept)
      start_from(*definition.earlier_run, ranks, setup, remarks);
    auto simulation = std::make_unique<Simulation>(std::move(setup), device, ranks, host_bytes);
    check_stop_rule(*simulation, definition.outputs);
    return simulation;
  } catch (const SetupError& error) {
    throw placed(error, definition.document);
  }
}

void tell(const Remarks& remarks, Log& log) {
  for (const std::string& note : remarks.notes) log.note(note);
  for (const std::string& warning : remarks.warnings) log.warn(warning);
}

void introduce(const Simulation& simulation, Log& log) {
  const Domain& domain = simulation.setup().domain;
  const double cells = simulation.cell_count();
  log.note(fmt::format("Device: {}, {} layout, {} precision", simulation.device().description(),
                       layout_name(simulation.storage()), precision_name(simulation.setup().precision)));
  log.note(fmt::format("Grid: {} x {} x {} cells of {:.6g} m, {:.1f}% air, {} of memory", domain.cells[0],
                       domain.cells[1], domain.cells[2], domain.cell_size,
                       100 * static_cast<double>(simulation.voxels().air_cells) / cells,
                       bytes_text(simulation.bytes_per_cell() * cells)));
  if (const std::optional<std::string> split = describe_split(simulation)) log.note(*split);
  tell(simulation.remarks(), log);
}

}  // namespace

bool run_case(const RunOptions& options, Ranks& ranks, const Stopwatch& since_start) {
  catch_stop_signals();
  Case definition = read_case(options.case_file, options.overrides);
  Remarks remarks = definition.remarks;
  if (!keep_useful_ranks(definition.setup.grid(), ranks, remarks)) return true;
  Opening opening(options, definition, ranks);
  if (!opening.completion().empty()) {
    Log({}, options.quiet, ranks).note(opening.completion());
    return true;
  }
  const std::unique_ptr<Device> device = open_device(definition.device, ranks, remarks);
  const std::unique_ptr<Simulation> simulation =
      start_simulation(definition, opening, *device, ranks, remarks);

  Remarks on_folder;
  opening.take_over(*simulation, on_folder);
  catch_interrupt();
  Log log(opening.folder().grow(Opening::log_file), options.quiet, ranks);
  try {
    log.note(fmt::format("lbm {}: {}", LBM_VERSION, definition.name));
    tell(remarks, log);
    introduce(*simulation, log);
    tell(on_folder, log);
    try {
      return Run(*simulation, definition.outputs, opening, log, options.wall_time, since_start).complete();
    } catch (const SetupError& error) {
      throw placed(error, definition.document);
    }
  } catch (const std::exception& error) {
    try {
      log.record(fmt::format("Error: {}", error.what()));
    } catch (const ResourceError&) {
      // The disk is full; the first error says more than this one.
    }
    throw;
  }
}

}  // namespace lbm
