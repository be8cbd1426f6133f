#include "driver/run_command.hpp"

#include <fmt/core.h>

#include "driver/case_checks.hpp"
#include "driver/placement.hpp"
#include "driver/run.hpp"
#include "driver/signals.hpp"
#include "io/earlier_run/earlier_run.hpp"
#include "solver/text.hpp"

namespace lbm {
namespace {

/// Takes the case's setup.
std::unique_ptr<Simulation> start_simulation(Case& definition, const Opening& opening, Device& device,
                                             const Ranks& ranks, Remarks& remarks) {
  Setup& setup = definition.setup;
  const double host_bytes = host_bytes_per_cell(definition);
  try {
    setup.time.kept = opening.timing();
    if (definition.earlier_run && !setup.time.kept)
      start_from(*definition.earlier_run, ranks, setup, remarks);
    auto simulation = std::make_unique<Simulation>(std::move(setup), device, ranks, host_bytes);
    check_stop_rule(*simulation, definition.outputs);
    warn_of_empty_probes(*simulation, definition.outputs, remarks);
    return simulation;
  } catch (const SetupError& error) {
    throw placed(error, definition.document);
  }
}

void introduce(const Simulation& simulation, Log& log) {
  const Domain& domain = simulation.setup().domain;
  const double cells = simulation.cell_count();
  log.note(describe_device(simulation.device(), simulation.storage(), simulation.setup().precision));
  log.note(fmt::format("Grid: {} x {} x {} cells of {:.6g} m, {:.1f}% air, {} of memory", domain.cells[0],
                       domain.cells[1], domain.cells[2], domain.cell_size,
                       100 * static_cast<double>(simulation.voxels().air_cells) / cells,
                       bytes_text(simulation.bytes_per_cell() * cells)));
  if (const std::optional<std::string> split = describe_split(simulation)) log.note(*split);
  log.tell(simulation.remarks());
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
  Log log(opening.folder().grow(log_file), options.quiet, ranks);
  try {
    log.note(fmt::format("lbm {}: {}", LBM_VERSION, definition.name));
    log.tell(remarks);
    introduce(*simulation, log);
    log.tell(on_folder);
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
