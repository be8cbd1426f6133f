#include "driver/observers.hpp"

#include <fmt/core.h>

#include "driver/history.hpp"
#include "io/results/snapshot_series.hpp"

namespace lbm {
namespace {

constexpr const char* history_file = "history.csv";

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
  std::shared_ptr<GrowingFile> file;
  if (outputs.history) {
    constexpr Index usual_rows = 1000;
    if (!every.time && !every.steps) {
      every.steps = std::max<Index>(1, (simulation.schedule().steps + usual_rows / 2) / usual_rows);
    }
    file = std::make_shared<GrowingFile>(folder.grow(history_file));
  }
  const auto history = std::make_shared<History>(simulation, outputs);
  return {Cadence(every, simulation.schedule().time_step),
          [=, &simulation, &log, &final, warned = false]() mutable {
            const bool is_first = final.empty();
            final = history->measure();
            if (file) file->append((is_first ? csv_header(final) : "") + csv_line(final));
            watch_speed(simulation, final, log, warned);
          }};
}

Observer snapshot_observer(Simulation& simulation, const SnapshotOutput& output, const Node& document,
                           ResultsFolder& folder) {
  const auto series = std::make_shared<SnapshotSeries>(folder, output.format, to_yaml(document));
  return {Cadence(output.every, simulation.schedule().time_step),
          [series, &simulation, &output] { series->add(take_snapshot(simulation, output.request)); }, true};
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
  if (outputs.history) names.emplace_back(history_file);
  if (outputs.snapshots) {
    names.push_back(SnapshotSeries::index_name(outputs.snapshots->format));
    names.emplace_back(SnapshotSeries::file_prefix);
  }
  for (const Probe& probe : outputs.probes) {
    if (probe.is_line) names.push_back(probe_file(probe));
  }
  return names;
}

std::vector<Observer> make_observers(Simulation& simulation, const Case& definition, ResultsFolder& folder,
                                     Log& log, Row& final) {
  const Outputs& outputs = definition.outputs;
  std::vector<Observer> observers{history_observer(simulation, outputs, folder, log, final)};
  if (outputs.snapshots) {
    observers.push_back(snapshot_observer(simulation, *outputs.snapshots, definition.document, folder));
  }
  for (const Probe& probe : outputs.probes) {
    if (probe.is_line) {
      observers.push_back(line_observer(simulation, probe, folder));
    } else if (!PointSampler(simulation, probe.points).is_in_air(0)) {
      log.warn(fmt::format("Probe {} lies inside a solid, so its columns stay empty.", probe.name));
    }
  }
  return observers;
}

}  // namespace lbm
