#include "driver/observers.hpp"

#include <fmt/core.h>

#include "driver/history.hpp"
#include "io/results/history_file.hpp"
#include "io/results/snapshot_series.hpp"

namespace lbm {
namespace {

std::string probe_file(const Probe& probe) { return fmt::format("probes/{}.csv", probe.name); }

/// Says once if the air gets so fast that its compressibility shows.
void watch_speed(const Simulation& simulation, const Row& row, Log& log, bool& warned) {
  constexpr double doubtful_mach_number = 0.35;
  const auto column =
      std::find_if(row.begin(), row.end(), [](const Column& c) { return c.name == "max_speed"; });
  const double speed = column->value.value_or(0);
  const double mach_number = speed / simulation.units().speed() / sound_speed;
  if (warned || mach_number <= doubtful_mach_number) return;
  warned = true;
  log.warn(fmt::format(
      "At {:.4g} s the air reaches {:.4g} m/s, which is Mach {:.2f} on the lattice. If that lasts, "
      "halve `time.step` ({:.3g} s) for accurate results.",
      simulation.time(), speed, mach_number, simulation.schedule().time_step));
}

Observer history_observer(Simulation& simulation, const Outputs& outputs, ResultsFolder& folder, Log& log,
                          Row& final) {
  Interval every = outputs.history.value_or(Interval{});
  std::shared_ptr<HistoryFile> file;
  if (outputs.history) {
    constexpr Index usual_rows = 1000;
    if (!every.time && !every.steps) {
      every.steps = std::max<Index>(1, (simulation.schedule().steps + usual_rows / 2) / usual_rows);
    }
    file = std::make_shared<HistoryFile>(folder);
  }
  const auto history = std::make_shared<History>(simulation, outputs);
  return {Cadence(every, simulation.schedule().time_step),
          [=, &simulation, &log, &final, warned = false]() mutable {
            final = history->measure();
            if (file) file->add(final);
            watch_speed(simulation, final, log, warned);
          },
          [file] {
            if (file) file->sync();
          }};
}

Observer snapshot_observer(Simulation& simulation, const SnapshotOutput& output, const std::string& case_text,
                           ResultsFolder& folder) {
  const auto series = std::make_shared<SnapshotSeries>(folder, simulation, output, case_text);
  return {Cadence(output.every, simulation.schedule().time_step),
          [series] { series->add(); },
          [series] { series->finish(); },
          [series] { series->check(); },
          [series] { return series->seconds_to_write(); },
          true};
}

Observer line_observer(Simulation& simulation, const Probe& probe, ResultsFolder& folder) {
  return {Cadence({}, simulation.schedule().time_step), [&] {
            const std::vector<std::optional<Reading>> readings =
                PointSampler(simulation, probe.points).read();
            std::string text;
            for (std::size_t i = 0; i < readings.size(); ++i) {
              Row row{{"x", probe.points[i][0]}, {"y", probe.points[i][1]}, {"z", probe.points[i][2]}};
              add_reading(row, "", readings[i]);
              text += (i == 0 ? csv_header(row) : "") + csv_line(row);
            }
            folder.publish(probe_file(probe), text);
          }};
}

}  // namespace

std::vector<std::string> observer_files(const Outputs& outputs) {
  std::vector<std::string> names;
  if (outputs.history) names.emplace_back(HistoryFile::name);
  if (outputs.snapshots) {
    names.push_back(SnapshotSeries::index_name(outputs.snapshots->format));
    names.emplace_back(snapshot_prefix);
  }
  for (const Probe& probe : outputs.probes) {
    if (probe.is_line) names.push_back(probe_file(probe));
  }
  return names;
}

std::vector<Observer> make_observers(Simulation& simulation, const Outputs& outputs,
                                     const std::string& case_text, ResultsFolder& folder, Log& log,
                                     Row& final) {
  std::vector<Observer> observers{history_observer(simulation, outputs, folder, log, final)};
  if (outputs.snapshots) {
    observers.push_back(snapshot_observer(simulation, *outputs.snapshots, case_text, folder));
  }
  for (const Probe& probe : outputs.probes) {
    if (probe.is_line) {
      observers.push_back(line_observer(simulation, probe, folder));
    } else if (!PointSampler(simulation, probe.points).read().front()) {
      log.warn(fmt::format("Probe {} lies inside a solid, so its columns stay empty.", probe.name));
    }
  }
  return observers;
}

}  // namespace lbm
