#include "driver/run_command.hpp"

#include <fmt/core.h>

#include "driver/device_choice.hpp"
#include "driver/observers.hpp"
#include "driver/progress.hpp"
#include "io/results/snapshot_series.hpp"
#include "io/results/summary.hpp"
#include "solver/text.hpp"

namespace lbm {
namespace {

constexpr const char* case_file = "case.yaml";
constexpr const char* log_file = "log.txt";
constexpr const char* summary_file = "summary.json";

/// Takes the case's setup, and gives the solver's complaints their place in the file.
std::unique_ptr<Simulation> start_simulation(Case& definition, Device& device) {
  const auto& snapshots = definition.outputs.snapshots;
  const double host_bytes = snapshots ? snapshots->request.bytes_per_cell(definition.setup.precision) : 0;
  try {
    return std::make_unique<Simulation>(std::move(definition.setup), device, host_bytes);
  } catch (const SetupError& error) {
    throw InputError(
        fmt::format("{}: {}: {}", source_of(definition.document, error.key()), error.key(), error.what()));
  }
}

void introduce(const Case& definition, const Simulation& simulation, const ResultsFolder& folder, Log& log) {
  const Domain& domain = simulation.setup().domain;
  const auto cells = static_cast<double>(simulation.voxels().grid.count());
  log.note(fmt::format("lbm {}: {}", LBM_VERSION, definition.name));
  for (const std::string& note : definition.notes) log.note(note);
  log.note(fmt::format("Device: {}, {} layout, {} precision", simulation.device().description(),
                       layout_name(simulation.storage()), precision_name(simulation.setup().precision)));
  log.note(fmt::format("Grid: {} x {} x {} cells of {:.6g} m, {:.1f}% air, {} of memory", domain.cells[0],
                       domain.cells[1], domain.cells[2], domain.cell_size,
                       100 * static_cast<double>(simulation.voxels().air_cells) / cells,
                       bytes_text(simulation.bytes_per_cell() * cells)));
  for (const std::string& note : simulation.remarks().notes) log.note(note);
  for (const std::string& warning : simulation.remarks().warnings) log.warn(warning);
  if (!folder.moved_aside().empty()) log.note("Earlier results moved to " + folder.moved_aside().string());
}

/// Runs up to the last step, and leaves that one's outputs to the caller.
void run_loop(Simulation& simulation, const std::vector<Observer>& observers, Log& log) {
  Progress progress(log, simulation);
  const Index end = simulation.schedule().steps;
  while (simulation.step() < end) {
    const Index step = simulation.step();
    Index stop = std::min(end, step + progress.steps_until_update());
    for (const Observer& observer : observers) {
      if (observer.cadence.first_at_or_after(step) == step) observer.act();
      stop = std::min(stop, observer.cadence.first_at_or_after(step + 1));
    }
    simulation.advance(stop - step);
    progress.update();
  }
}

void run_and_record(Simulation& simulation, const Case& definition, ResultsFolder& folder, Log& log,
                    const Stopwatch& since_start) {
  RunRecord record;
  const std::vector<Observer> observers = make_observers(simulation, definition, folder, log, record.final);
  record.setup_seconds = since_start.seconds();
  log.note(fmt::format("Set-up took {}; running {} steps", duration_text(record.setup_seconds),
                       simulation.schedule().steps));

  const Stopwatch loop;
  const auto summarize = [&](const std::string& status) {
    record.status = status;
    record.mlups = mlups(static_cast<double>(simulation.voxels().grid.count()),
                         static_cast<double>(simulation.step()), record.loop_seconds);
    record.warnings = log.warnings();
    folder.publish(summary_file, summary_json(simulation, record));
  };
  try {
    run_loop(simulation, observers, log);
    record.loop_seconds = loop.seconds();
    for (const Observer& observer : observers) observer.act();
  } catch (const DivergenceError&) {
    record.loop_seconds = loop.seconds();
    summarize("diverged");
    for (const Observer& observer : observers) {
      if (observer.shows_faults) observer.act();
    }
    throw;
  }
  summarize("finished");
  log.note(fmt::format("Finished at {:.6g} s, in {} at {:.1f} MLUPS. Results: {}", simulation.time(),
                       duration_text(record.loop_seconds), record.mlups, folder.path().string()));
  if (const auto& snapshots = definition.outputs.snapshots) {
    log.note("Open in ParaView: " + (folder.path() / SnapshotSeries::index_name(snapshots->format)).string());
  }
}

}  // namespace

void run_case(const RunOptions& options) {
  const Stopwatch since_start;
  Case definition = read_case(options.case_file, options.overrides);
  const std::unique_ptr<Device> device = open_device(definition.device, definition.notes);
  const std::unique_ptr<Simulation> simulation = start_simulation(definition, *device);

  std::vector<std::string> files = observer_files(definition.outputs);
  files.insert(files.end(), {case_file, log_file, summary_file});
  ResultsFolder folder(options.output.empty() ? "results/" + definition.name : options.output,
                       options.overwrite, files);
  Log log(folder.grow(log_file), options.quiet);
  try {
    folder.publish_editable(case_file, to_yaml(definition.document));
    introduce(definition, *simulation, folder, log);
    run_and_record(*simulation, definition, folder, log, since_start);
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
