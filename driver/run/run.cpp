#include "driver/run/run.hpp"

#include <numeric>

#include <fmt/format.h>

#include "driver/run/controllers.hpp"
#include "driver/run/convergence.hpp"
#include "driver/run/final_checks.hpp"
#include "driver/run/history.hpp"
#include "driver/run/progress.hpp"
#include "driver/run/report_cuts.hpp"
#include "driver/run/report_views.hpp"
#include "io/report/report.hpp"
#include "io/results/history_file.hpp"
#include "io/results/snapshot_series.hpp"
#include "io/results/spectra.hpp"
#include "solver/base/text.hpp"

namespace lbm {

Run::Run(Simulation& simulation, const Outputs& outputs, RunFolder& run_folder, Log& log,
         std::optional<double> wall_time, const Stopwatch& since_start)
    : simulation_(simulation),
      outputs_(outputs),
      folder_(run_folder.folder()),
      log_(log),
      findings_{HistoryMeans(simulation), Balances(simulation), SolidForces(simulation)},
      observers_(make_observers(simulation, outputs, run_folder.case_text(), folder_, log, findings_)),
      checkpointer_(simulation, run_folder, outputs.checkpoints, log, wall_time, since_start) {
  record_.name = run_folder.name();
  record_.first_step = simulation.step();
  record_.setup_seconds = since_start.seconds();
  log.note(fmt::format("Set-up took {}; running {}{} steps", duration_text(record_.setup_seconds),
                       simulation.setup().has_free_step() && simulation.setup().time.end ? "at least " : "",
                       simulation.schedule().expected(simulation.setup().time).steps - simulation.step()));
}

bool Run::complete() {
  std::string interruption;
  try {
    interruption = loop();
    note_times();
    if (interruption.empty()) {
      for (const Observer& observer : observers_) observer.act();
      if (outputs_.checkpoints.at_end) checkpointer_.write_last([&] { flush(); });
    } else {
      findings_.final = History(simulation_, outputs_).measure();
      checkpointer_.write([&] { flush(); });
    }
    flush();
  } catch (const DivergenceError& error) {
    record_.error = error.what();
    note_times();
    summarize("diverged");
    for (const Observer& observer : observers_) {
      if (observer.shows_faults) observer.act();
    }
    flush();
    write_report();
    throw;
  }

  if (interruption.empty() && !outputs_.thresholds.empty() && !record_.is_steady &&
      record_.stopped_by.empty() && !has_passed_threshold())
    log_.warn("The run has reached its end, and no threshold of `time.stop_when`. Run for longer.");
  if (const auto& rule = outputs_.stop_when; rule && interruption.empty() && record_.stopped_by.empty()) {
    const std::string obstacle = obstacle_to_steadiness(simulation_, *rule, findings_);
    const std::string verdict = fmt::format("The mean of {} is {}known to within {:g}%", rule->column,
                                            obstacle.empty() ? "" : "not yet ", 100 * rule->tolerance);
    obstacle.empty()
        ? log_.note(verdict)
        : log_.warn(fmt::format("{}: {}. Run for longer, and average later.", verdict, obstacle));
  }
  summarize(interruption.empty() ? "finished" : "stopped");
  const auto percent = [&](double seconds) {
    return record_.loop_seconds > 0 ? 100 * seconds / record_.loop_seconds : 0;
  };
  const auto [sweep, boundaries, exchange, scalars, interfaces] = record_.step_seconds;
  const auto if_any = [&](double seconds, const char* name) {
    return seconds > 0 ? fmt::format("{:.1f}% {}, ", percent(seconds), name) : "";
  };
  log_.note(fmt::format(
      "Time: {:.1f}% sweep, {:.1f}% boundaries, {}{:.1f}% exchange, {:.1f}% output", percent(sweep),
      percent(boundaries),
      if_any(interfaces, "interfaces") + if_any(scalars, "scalars") + if_any(record_.solid_seconds, "solids"),
      percent(exchange), percent(record_.output_seconds)));
  log_.note(fmt::format("{} at {:.6g} s, in {} at {:.1f} MLUPS. Results: {}",
                        interruption.empty() ? "Finished" : "Stopped by " + interruption, simulation_.time(),
                        duration_text(record_.loop_seconds), record_.mlups, folder_.path().string()));
  if (!interruption.empty()) {
    log_.note(fmt::format("Step {} has a checkpoint. To go on, run the same command with --resume.",
                          simulation_.step()));
  } else if (const auto& snapshots = outputs_.snapshots) {
    log_.note("Open in ParaView: " +
              (folder_.path() / SnapshotSeries::index_name(snapshots->format)).string());
  }
  write_report();
  log_.note("Open in a browser: " + (folder_.path() / report_file).string());
  return interruption.empty();
}

std::string Run::loop() {
  looping_ = {};
  Progress progress(log_, simulation_);
  while (simulation_.step() < simulation_.schedule().steps) {
    double seconds_to_flush = 0;
    for (const Observer& observer : observers_)
      seconds_to_flush += observer.seconds_to_flush ? observer.seconds_to_flush() : 0;
    if (std::string reason = checkpointer_.reason_to_stop(seconds_to_flush); !reason.empty()) return reason;
    observe();
    record_.is_steady = outputs_.stop_when && findings_.means.is_current() &&
                        obstacle_to_steadiness(simulation_, *outputs_.stop_when, findings_).empty();
    if (record_.is_steady || has_passed_threshold()) break;
    if (const std::optional<std::string> change = simulation_.review_step()) {
      constexpr std::size_t most_shown = 10;
      simulation_.schedule().legs.size() <= most_shown ? log_.note(*change) : log_.record(*change);
    }
    const Index step = simulation_.step();
    Index stop =
        std::min({simulation_.schedule().steps, simulation_.next_review(),
                  step + progress.steps_until_update(), checkpointer_.cadence().first_at_or_after(step + 1)});
    for (const Observer& observer : observers_)
      stop = std::min(stop, observer.cadence.first_at_or_after(step + 1));
    simulation_.advance(stop - step);
    progress.update();
  }
  return "";
}

bool Run::has_passed_threshold() {
  const Threshold* const passed = passed_threshold(outputs_.thresholds, findings_.final);
  if (passed == nullptr) return false;
  record_.stopped_by = passed->column;
  log_.note(fmt::format("At {:.6g} s, {} is {} {:.6g}", simulation_.time(), passed->column,
                        passed->is_upper ? "above" : "below", passed->value));
  return true;
}

void Run::observe() {
  const Stopwatch observing;
  for (const Observer& observer : observers_) {
    if (observer.check) observer.check();
    if (observer.cadence.first_at_or_after(simulation_.step()) == simulation_.step()) observer.act();
  }
  if (checkpointer_.is_due()) checkpointer_.write([&] { flush(); });
  record_.output_seconds += observing.seconds();
}

void Run::flush() const {
  for (const Observer& observer : observers_) {
    if (observer.flush) observer.flush();
  }
}

void Run::note_times() {
  if (record_.loop_seconds > 0) return;
  const Ranks& ranks = simulation_.ranks();
  const auto mean = [&](double mine) {
    const std::vector<double> all = ranks.each(mine);
    return std::accumulate(all.begin(), all.end(), 0.0) / ranks.count();
  };
  record_.loop_seconds = mean(looping_.seconds());
  record_.output_seconds = mean(record_.output_seconds);
  if (const SolidCoupling* const solids = simulation_.solid_coupling())
    record_.solid_seconds = mean(solids->seconds());
  for (const PhaseTimes& shares : simulation_.timer().shares()) {
    double& on_level = record_.level_seconds.emplace_back();
    for (std::size_t phase = 0; phase < shares.size(); ++phase) {
      const double seconds =
          mean(shares[phase]) * (record_.loop_seconds - record_.output_seconds - record_.solid_seconds);
      record_.step_seconds[phase] += seconds;
      on_level += seconds;
    }
  }
}

void Run::write_report() {
  folder_.publish(cuts_file, encode_pictures({sample_cuts(simulation_, outputs_.planes),
                                              sample_views(simulation_, outputs_)}));
  if (simulation_.ranks().is_first()) folder_.publish(report_file, report_html(folder_.path()));
}

Row Run::write_spectra() {
  const std::optional<double>& from = simulation_.setup().time.average_from;
  if (!from || !outputs_.history || !simulation_.ranks().is_first()) return {};
  Spectra spectra = spectra_of(
      read_series(folder_.path() / HistoryFile::name, std::numeric_limits<std::size_t>::max()), *from);
  if (spectra.table.empty()) return {};
  folder_.publish(spectra_file, csv_text(spectra.table));
  // The means are sampled often enough to notice what the rows would show at a false frequency.
  Column fastest{"", spectra.table.front().values.back()};
  std::erase_if(spectra.main_frequencies, [&](const Column& column) {
    const double frequency = findings_.means.cycles_of(column.name) / (simulation_.time() - *from);
    if (frequency > fastest.value) fastest = {column.name, frequency};
    return frequency > spectra.table.front().values.back();
  });
  if (!fastest.name.empty()) {
    log_.warn(fmt::format(
        "{} swings at about {:.2g} Hz, too fast for the history's rows, so its spectrum is false. "
        "For a true one, set `output.history.every: {:.1g}`.",
        fastest.name, fastest.value.value_or(0), 0.1 / fastest.value.value_or(1)));
  }
  return std::move(spectra.main_frequencies);
}

void Run::summarize(const std::string& status) {
  record_.status = status;
  record_.mlups = mlups(simulation_.updates_per_step(),
                        static_cast<double>(simulation_.step() - record_.first_step), record_.loop_seconds);
  record_.final = findings_.final;
  record_.mean = findings_.means.means(findings_.final);
  record_.mean_error = findings_.means.errors(findings_.final);
  if (status != "diverged") {
    record_.balances = findings_.balances.close(record_, log_);
    record_.solid_forces = findings_.solid_forces.results(record_);
    record_.y_plus = check_walls(simulation_, log_);
    record_.main_frequencies = write_spectra();
    check_fans(simulation_, record_, log_);
    check_temperatures(simulation_.setup(), record_, log_);
    const Row judged = judge_occupied_zones(simulation_, outputs_, findings_.balances);
    record_.mean.insert(record_.mean.end(), judged.begin(), judged.end());
  }
  record_.warnings = log_.warnings();
  folder_.publish(summary_file, summary_json(simulation_, record_));
}

}  // namespace lbm
