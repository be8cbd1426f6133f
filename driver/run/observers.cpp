#include "driver/run/observers.hpp"

#include <utility>

#include <fmt/format.h>

#include "driver/run/case_checks.hpp"
#include "driver/run/controllers.hpp"
#include "driver/run/history.hpp"
#include "driver/run/samplers.hpp"
#include "io/results/history_file.hpp"
#include "io/results/snapshot_files.hpp"
#include "io/results/snapshot_series.hpp"
#include "io/results/spectra.hpp"

namespace lbm {
namespace {

/// Says once if the air gets so fast that its compressibility shows.
void watch_speed(const Simulation& simulation, const Row& row, Log& log, bool& warned) {
  constexpr double doubtful_mach_number = 0.35;
  const double speed = value_in(row, "max_speed").value_or(0);
  const double mach_number = speed / simulation.units().speed() / sound_speed;
  if (warned || simulation.setup().has_free_step() || mach_number <= doubtful_mach_number) return;
  warned = true;
  log.warn(fmt::format(
      "At {:.4g} s the air reaches {:.4g} m/s, which is Mach {:.2f} on the lattice. If that lasts, "
      "halve `time.step` ({:.3g} s) for accurate results.",
      simulation.time(), speed, mach_number, simulation.schedule().time_step));
}

Interval history_interval(const Simulation& simulation, const Outputs& outputs) {
  const Interval every = outputs.history.value_or(Interval{});
  if (every.time || every.steps || !outputs.history) return every;
  constexpr Index usual_rows = 1000;
  if (const auto& end = simulation.setup().time.end; end > 0 && simulation.setup().has_free_step())
    return {.time = end.value_or(0) / usual_rows};
  return {.steps = std::max<Index>(1, (simulation.schedule().steps + usual_rows / 2) / usual_rows)};
}

/// The history's own, unless its rows are so far apart that they could miss what the flow does between them.
Interval means_interval(const Simulation& simulation, const Interval& history) {
  if (!simulation.schedule().averages_after) return {};
  const Triple<int>& cells = simulation.setup().domain.cells;
  const Index longest = std::max<Index>(simulation.schedule().steps_per_sample,
                                        std::ranges::max(cells) >> simulation.setup().level_count() | 1);
  const double steps = history.steps ? static_cast<double>(*history.steps)
                                     : history.time.value_or(Bounds::far) / simulation.schedule().time_step;
  return steps <= static_cast<double>(longest) ? history : Interval{.steps = longest};
}

/// The rows, their means, the balances, and the sensors.
std::vector<Observer> history_observers(Simulation& simulation, const Outputs& outputs, ResultsFolder& folder,
                                        Log& log, Findings& findings) {
  const auto file = outputs.history ? std::make_shared<HistoryFile>(folder) : nullptr;
  const auto history = std::make_shared<History>(simulation, outputs);
  const auto row = [history, &simulation, &findings]() -> const Row& {
    if (findings.final_step != simulation.step()) findings.final = history->measure();
    findings.final_step = simulation.step();
    return findings.final;
  };
  const Interval every = history_interval(simulation, outputs);
  const Observer rows{Cadence(every, simulation.schedule()),
                      [=, &simulation, &log, warned = false, written = Index{-1}]() mutable {
                        if (std::exchange(written, simulation.step()) == simulation.step()) return;
                        if (file) file->add(row());
                        watch_speed(simulation, row(), log, warned);
                      },
                      [file] {
                        if (file) file->sync();
                      }};
  const Cadence sampling(means_interval(simulation, every), simulation.schedule());
  const Observer means{
      sampling,
      [=, &simulation, &findings] {
        const Index step = simulation.step();
        if (sampling.first_at_or_after(step) != step || step < simulation.schedule().averages_after) return;
        const bool was_current = findings.means.is_current();
        findings.means.add(row(), sampling.stretch());
        if (!was_current && findings.means.is_current()) findings.solid_forces.add_sample(sampling.stretch());
      },
      [&findings] { findings.means.save(); }};
  const double first_mean = simulation.setup().time.average_from.value_or(0);
  const Observer balances{Cadence::once(first_mean, simulation.schedule()), [=, &simulation, &findings] {
                            if (simulation.step() == simulation.schedule().step_at(first_mean))
                              findings.balances.begin();
                          }};
  if (outputs.controllers.empty() && outputs.thresholds.empty()) return {rows, means, balances};
  const Observer sensors{
      Cadence({.steps = ControlOutputs::steps_per_reading}, simulation.schedule()),
      [=, &simulation, &outputs] {
        const Row& present = row();
        if (!outputs.controllers.empty() && simulation.step() % ControlOutputs::steps_per_reading == 0)
          read_sensors(simulation, outputs.controllers, present);
      }};
  return {rows, means, balances, sensors};
}

Observer snapshot_observer(Simulation& simulation, const SnapshotOutput& output, const std::string& case_text,
                           ResultsFolder& folder) {
  const auto series = std::make_shared<SnapshotSeries>(folder, simulation, output, case_text);
  return {Cadence(output.every, simulation.schedule()),
          [series] { series->add(); },
          [series] { series->finish(); },
          [series] { series->check(); },
          [series] { return series->seconds_to_write(); },
          true};
}

/// `free_hdf5` returns when no other thread uses that library.
Observer mean_observer(Simulation& simulation, const Outputs& outputs, const std::string& case_text,
                       ResultsFolder& folder, const std::function<void()>& free_hdf5) {
  return {Cadence(), [&, free_hdf5] {
            if (simulation.sample_count() == 0) return;
            if (free_hdf5) free_hdf5();
            Snapshot means(simulation, mean_request(simulation.setup(), outputs));
            means.take();
            folder.publish_together(simulation.ranks(), mean_file, [&](const std::filesystem::path& file) {
              write_hdf_snapshot(file, means, simulation.ranks(),
                                 outputs.snapshots && outputs.snapshots->compress, case_text);
            });
          }};
}

}  // namespace

std::vector<std::string> observer_files(const Case& definition) {
  const Outputs& outputs = definition.outputs;
  std::vector<std::string> names;
  const auto add_series = [&](const std::string& stem, bool is_hdf) {
    names.insert(names.end(), {FileSeries::index_name(stem, is_hdf), FileSeries::prefix(stem)});
  };
  if (outputs.history) names.emplace_back(HistoryFile::name);
  if (outputs.snapshots) add_series(snapshot_stem, outputs.snapshots->format == SnapshotFormat::hdf5);
  if (definition.setup.time.average_from) names.emplace_back(mean_file);
  if (definition.setup.time.average_from && outputs.history) names.emplace_back(spectra_file);
  for (const Probe& probe : outputs.probes) {
    if (probe.has_file) names.push_back(probe_file(probe));
  }
  for (const Plane& plane : outputs.planes) add_series(plane_stem(plane), false);
  for (const Part& part : definition.setup.parts) {
    if (outputs.surfaces) add_series(surface_stem(part.name), false);
  }
  return names;
}

std::vector<Observer> make_observers(Simulation& simulation, const Outputs& outputs,
                                     const std::string& case_text, ResultsFolder& folder, Log& log,
                                     Findings& findings) {
  std::vector<Observer> observers = history_observers(simulation, outputs, folder, log, findings);
  std::function<void()> free_hdf5;
  if (outputs.snapshots)
    free_hdf5 =
        observers.emplace_back(snapshot_observer(simulation, *outputs.snapshots, case_text, folder)).flush;
  for (const Probe& probe : outputs.probes) {
    if (probe.has_file) observers.push_back(probe_observer(simulation, probe, folder));
  }
  for (const Plane& plane : outputs.planes) observers.push_back(plane_observer(simulation, plane, folder));
  for (int part = 0; outputs.surfaces && part < std::ssize(simulation.setup().parts); ++part) {
    observers.push_back(
        surface_observer(simulation, part, outputs.parts[part].coefficients, *outputs.surfaces, folder));
  }
  observers.push_back(mean_observer(simulation, outputs, case_text, folder, free_hdf5));
  return observers;
}

}  // namespace lbm
