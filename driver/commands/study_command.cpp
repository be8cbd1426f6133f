#include "driver/commands/study_command.hpp"

#include <set>
#include <thread>

#include <fmt/format.h>

#include "driver/commands/run_pool.hpp"
#include "driver/run/log.hpp"
#include "driver/run/signals.hpp"
#include "io/report/report.hpp"
#include "io/results/results_folder.hpp"
#include "io/results/summary.hpp"
#include "io/study/study_report.hpp"
#include "solver/base/text.hpp"

namespace lbm {
namespace {

constexpr int mistaken_code = static_cast<int>(Failure::Kind::input);

class StudyRunner {
 public:
  StudyRunner(const StudyOptions& options, const StudyPlan& plan)
      : options_(options.run),
        plan_(plan),
        path_(options_.output.empty() ? "results/" + plan.name() + "_study" : options_.output),
        log_({}, options_.quiet, {}) {}

  int run_all() {
    const std::vector<StudyRun> runs = plan_.runs();
    if (std::ranges::none_of(runs, [](const StudyRun& run) { return run.mistake.empty(); }))
      throw InputError(runs.front().mistake);
    StudyResults results(plan_, path_, runs);
    ResultsFolder folder = lock();
    clear_away(folder, runs);
    folder.publish(study_table_file, results.table());
    RunPool pool(std::ranges::none_of(runs, &StudyRun::wants_cpu));
    log_.note(fmt::format("Study {}: {} runs{}", plan_.name(), runs.size(),
                          pool.size() > 1 ? fmt::format(", on {} GPUs", pool.size()) : ""));
    for (int number = 0; number < std::ssize(runs); ++number) {
      if (!runs[number].mistake.empty())
        note_failure(number, runs[number], runs[number].mistake, mistaken_code);
    }
    for (int number = 0; number < std::ssize(runs) && pool.wait_for_seat(); ++number) {
      if (!runs[number].mistake.empty()) continue;
      start(pool, results, number, options_.resume, [&, number](const std::string& error) {
        results.read(number, error);
        folder.publish(study_table_file, results.table());
      });
    }
    pool.wait_for_all();
    publish(results, folder);
    return exit_code();
  }

  /// The last run of an array to end finds all the others.
  int run_one(int number) {
    if (number >= plan_.run_count()) {
      throw InputError(fmt::format("--index {}: this study has {} runs. Give a number from 0 to {}.", number,
                                   plan_.run_count(), plan_.run_count() - 1));
    }
    StudyResults results(plan_, path_, plan_.runs());
    const StudyRun run = results.outcomes()[number].run;
    if (!run.mistake.empty()) throw InputError(run.mistake);
    std::string ending;
    RunPool pool(false);
    start(pool, results, number, options_.resume, [&](const std::string& error) { ending = error; });
    pool.wait_for_all();
    if (stop_signal() != 0) return exit_code();

    ResultsFolder folder = lock_in_turn();
    refuse_folder_of_run(folder);
    ending.empty() ? folder.remove(StudyResults::failure_file(run))
                   : folder.publish(StudyResults::failure_file(run), StudyResults::failure_note(run, ending));
    for (int each = 0; each < plan_.run_count(); ++each) results.look_for(each);
    results.read(number, ending);
    publish(results, folder);
    return exit_code();
  }

 private:
  ResultsFolder lock() const {
    std::vector<std::string> planned = comfort_files(plan_);
    planned.insert(planned.end(), {study_table_file, report_file});
    return {path_, planned, {}};
  }

  /// Other tasks of the array may be writing the table.
  ResultsFolder lock_in_turn() const {
    for (int attempt = 0; attempt < 600; ++attempt) {
      try {
        return lock();
      } catch (const FolderInUse&) {
        std::this_thread::sleep_for(std::chrono::milliseconds(500));
      }
    }
    return lock();
  }

  void refuse_folder_of_run(const ResultsFolder& folder) const {
    if (!folder.has(case_file)) return;
    throw InputError(
        fmt::format("{} holds the results of a run, and not of a study. Name another folder with --output.",
                    path_.string()));
  }

  void clear_away(ResultsFolder& folder, const std::vector<StudyRun>& runs) {
    refuse_folder_of_run(folder);
    if (options_.resume || options_.overwrite) {
      folder.check_replaceable(folder.files(), options_.resume ? "--resume" : "--overwrite");
      return folder.remove_earlier();
    }
    const std::filesystem::path aside = folder.move_earlier_aside();
    if (aside.empty()) return;
    const std::vector<std::filesystem::path> entries(std::filesystem::directory_iterator(path_), {});
    for (const std::filesystem::path& entry : entries) {
      if (!std::filesystem::exists(entry / FileList::name)) continue;
      const auto reads_it = [place = std::filesystem::canonical(entry).string()](const StudyRun& run) {
        return run.case_text.find(place) != std::string::npos;
      };
      if (std::ranges::none_of(runs, reads_it)) std::filesystem::rename(entry, aside / entry.filename());
    }
    log_.note("Earlier results moved to " + aside.string());
  }

  std::string heading(int number, const StudyRun& run) const {
    return fmt::format("[{}/{}] {}", number + 1, plan_.run_count(), run.name);
  }

  void note_failure(int number, const StudyRun& run, const std::string& message, int code) {
    log_.warn(fmt::format("{} has failed: {}", heading(number, run), message));
    failures_.emplace(number, code);
  }

  using Take = std::function<void(const std::string& error)>;

  /// A finished run has nothing to resume, even if its outputs have changed since. It is then made anew.
  void start(RunPool& pool, const StudyResults& results, int number, bool resumes, const Take& take) {
    const StudyRun run = results.outcomes()[number].run;
    pool.start(job_for(number, run, resumes, [=, this, &pool, &results](const std::string& error) {
      if (!resumes || !error.empty() || results.has_own_results(run)) return take(error);
      if (stop_signal() != 0) return;
      log_.note(heading(number, run) + " was of another case");
      start(pool, results, number, false, take);
    }));
  }

  RunPool::Job job_for(int number, const StudyRun& run, bool resumes, const Take& take) {
    RunPool::Job job{{"run", "--output=" + (path_ / run.name).string()}};
    for (const std::string& assignment : run.overrides) job.arguments.push_back("--set=" + assignment);
    if (resumes || options_.overwrite) job.arguments.emplace_back(resumes ? "--resume" : "--overwrite");
    job.arguments.insert(job.arguments.end(), {"--", options_.case_file});
    log_.note(heading(number, run) + " starts");

    const auto error = std::make_shared<std::string>();
    job.listen = [=, this, name = heading(number, run)](const std::string& line) {
      const auto after = [&](std::string_view start) { return line.substr(start.size()); };
      if (line.starts_with("Error: ") || line.starts_with("Internal fault") || !error->empty()) {
        *error += error->empty() ? (line.starts_with("Error: ") ? after("Error: ") : line) : "\n" + line;
      } else if (line.starts_with("Warning: ")) {
        if (warnings_.insert(line).second) log_.warn(name + ": " + after("Warning: "));
      } else if (line.find(" MLUPS  ") != std::string::npos) {
        const std::string state = name + "  " + line.substr(0, line.rfind("  (step"));
        const int width = log_.terminal_width();
        width > 0 ? log_.show_status(state.substr(0, width - 1)) : log_.note(state);
      }
    };
    job.finish = [=, this, running = Stopwatch()](int code) {
      // A run that has only just started dies of the signal that stops the others.
      const bool has_stopped = code == stopped_early_code || (code > 128 && stop_signal() != 0);
      was_stopped_ = was_stopped_ || has_stopped;
      if (code == 0 || has_stopped) {
        error->clear();
        log_.note(fmt::format("{} {} after {}", heading(number, run),
                              has_stopped ? "has stopped" : "has finished",
                              duration_text(running.seconds())));
      } else {
        if (error->empty())
          *error = code > 128 ? fmt::format("it was killed by {}.", signal_name(code - 128))
                              : fmt::format("it exited with {}.", code);
        note_failure(number, run, *error, code > 128 ? 1 : code);
      }
      if (code <= 128 || !has_stopped) take(*error);
    };
    return job;
  }

  void publish(const StudyResults& results, ResultsFolder& folder) {
    folder.publish(study_table_file, results.table());
    const std::vector<ComfortMap> maps = map_comfort(results);
    for (const ComfortMap& map : maps) {
      if (map.is_empty()) {
        log_.warn(empty_map_message);
        failures_.emplace(plan_.run_count(), mistaken_code);
      }
      const WindCriteria& criteria = criteria_of(plan_.study().wind_comfort.value().standard);
      folder.publish(map.file,
                     [&](const std::filesystem::path& file) { write_comfort_map(file, map, criteria); });
    }
    folder.publish(report_file, study_report_html(results, maps));
    const auto finished = std::ranges::count_if(results.outcomes(), &RunOutcome::is_finished);
    log_.note(fmt::format("{} of {} runs have finished. Table: {}", finished, plan_.run_count(),
                          (path_ / study_table_file).string()));
    if (finished < plan_.run_count())
      log_.note("To go on with the others, run the same command with --resume.");
    log_.note("Open in a browser: " + (path_ / report_file).string());
  }

  int exit_code() const {
    return was_stopped_ || stop_signal() != 0 ? stopped_early_code
           : failures_.empty()                ? 0
                                              : failures_.begin()->second;
  }

  const RunOptions& options_;
  const StudyPlan& plan_;
  std::filesystem::path path_;
  Log log_;
  /// Each is told once.
  std::set<std::string> warnings_;
  /// Exit codes, by run.
  std::map<int, int> failures_;
  bool was_stopped_ = false;
};

}  // namespace

int run_study(const StudyOptions& options) {
  const StudyPlan plan(options.run.case_file, options.run.overrides);
  if (options.lists) {
    for (int number = 0; const StudyRun& run : plan.runs())
      fmt::print("{} {}{}\n", number++, run.name, run.mistake.empty() ? "" : ": " + run.mistake);
    return 0;
  }
  catch_stop_signals();
  catch_interrupt();
  StudyRunner runner(options, plan);
  return options.index ? runner.run_one(*options.index) : runner.run_all();
}

}  // namespace lbm
