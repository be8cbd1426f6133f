#include "driver/commands/run_command.hpp"

#include <fmt/format.h>

#include "driver/run/case_checks.hpp"
#include "driver/run/placement.hpp"
#include "driver/run/run.hpp"
#include "driver/run/signals.hpp"
#include "io/earlier_run/earlier_run.hpp"
#include "io/report/private_names.hpp"
#include "solver/base/text.hpp"
#include "solver/planning/load_balance.hpp"
#include "solver/planning/storage_choice.hpp"

namespace lbm {
namespace {

/// Takes the case's setup.
std::unique_ptr<Simulation> start_simulation(Case& definition, const RunFolder& run_folder, Device& device,
                                             const Ranks& ranks, Diagnostics& diagnostics) {
  Setup& setup = definition.setup;
  const HostLoad host_bytes = host_load(definition);
  try {
    setup.time.kept = run_folder.timing();
    if (setup.time.kept) setup.keep_levels(run_folder.covered_cells());
    if (definition.earlier_run && !setup.time.kept) {
      // Each rank reads only its own block of the earlier flow.
      refuse_hopeless_grid(setup, device, ranks, host_bytes);
      fix_blocks(setup, device, ranks);
      start_from(*definition.earlier_run, ranks, setup, diagnostics);
    }
    auto simulation = std::make_unique<Simulation>(std::move(setup), device, ranks, host_bytes);
    check_columns(*simulation, definition.outputs);
    warn_of_empty_probes(*simulation, definition.outputs, diagnostics);
    return simulation;
  } catch (const SetupError& error) {
    throw placed(error, definition.document);
  }
}

/// With the same folder as the paths that count from it.
std::filesystem::path case_path(const RunOptions& options) {
  const std::filesystem::path file = std::filesystem::absolute(options.case_file);
  return std::filesystem::weakly_canonical(file.parent_path()) / file.filename();
}

void introduce(const Simulation& simulation, Log& log) {
  const Domain& domain = simulation.setup().domain;
  const double cells = simulation.cell_count();
  log.note(describe_device(simulation.device(), simulation.storage(), simulation.setup().precision));
  log.note(fmt::format("Grid: {} x {} x {} cells of {:.6g} m, {:.1f}% air, {} of memory", domain.cells[0],
                       domain.cells[1], domain.cells[2], domain.cell_size,
                       100 * air_cells_in(simulation.voxel_levels()) / domain.cell_count(),
                       bytes_text(simulation.bytes_per_cell() * cells)));
  for (const Voxels& voxels : simulation.voxel_levels()) {
    if (simulation.levels().size() > 1)
      log.note(describe_level(voxels.level(), voxels.block.lattice.cell_size,
                              static_cast<double>(voxels.active_cells),
                              simulation.time_share(voxels.level())));
  }
  if (const std::optional<std::string> split = describe_split(simulation)) log.note(*split);
  log.tell(simulation.diagnostics());
}

}  // namespace

bool run_case(const RunOptions& options, Ranks& ranks, const Stopwatch& since_start) {
  catch_stop_signals();
  Case definition = read_case_to_run(options);
  Diagnostics diagnostics = definition.diagnostics;
  if (!keep_useful_ranks(definition.setup.grid(), ranks, diagnostics)) return true;
  RunFolder run_folder(options, definition, ranks);
  if (!run_folder.completion().empty()) {
    Log({}, options.quiet, ranks).note(run_folder.completion());
    return true;
  }
  const std::unique_ptr<Device> device = open_device(definition.device, ranks, diagnostics);
  const std::unique_ptr<Simulation> simulation =
      start_simulation(definition, run_folder, *device, ranks, diagnostics);

  Diagnostics on_folder;
  catch_interrupt();
  run_folder.take_over(*simulation, on_folder);
  Log log(run_folder.folder().grow(log_file), options.quiet, ranks);
  try {
    log.note(fmt::format("lbm {}: {}", LBM_VERSION, definition.name));
    log.record(fmt::format("{}{}", case_line_start, case_path(options).string()));
    log.tell(diagnostics);
    introduce(*simulation, log);
    log.tell(on_folder);
    try {
      return Run(*simulation, definition.outputs, run_folder, log, options.wall_time, since_start).complete();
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
