#include "driver/run/run_folder.hpp"

#include <fstream>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "driver/run/moved_inputs.hpp"
#include "driver/run/observers.hpp"
#include "io/case/amendment.hpp"
#include "io/report/report.hpp"
#include "io/results/file_series.hpp"
#include "io/results/history_file.hpp"
#include "io/results/spectra.hpp"
#include "io/results/summary.hpp"

namespace lbm {
namespace {

namespace fs = std::filesystem;

std::string text_of(const fs::path& file) {
  std::ifstream stream(file, std::ios::binary);
  return {std::istreambuf_iterator(stream), {}};
}

std::string text_to_save(const Node& document, const Settings& settings, const Ranks& ranks) {
  const std::string meanings = meanings_of(settings);
  // Each rank has read the case and its files for itself.
  if (ranks.first_text(meanings) != meanings) {
    throw InputError(
        fmt::format("Rank {} has read another case or other geometry than rank 0. Put the files where all "
                    "machines see the same ones.",
                    ranks.rank()));
  }
  return ranks.first_text(saved_text(document, settings));
}

fs::path results_path(const RunOptions& options, const std::string& name) {
  return options.output.empty() ? "results/" + name : options.output;
}

}  // namespace

Case read_case_to_run(const RunOptions& options) {
  return read_amended_case(options.case_file, options.overrides, [&](Node& document) {
    if (!options.resume) return;
    follow_saved_case(document, fs::absolute(options.case_file).parent_path(),
                      results_path(options, document.child("name")->text));
  });
}

RunFolder::RunFolder(const RunOptions& options, const Case& definition, Ranks ranks)
    : options_(options),
      definition_(definition),
      ranks_(std::move(ranks)),
      path_(results_path(options, definition.name)),
      planned_(observer_files(definition)),
      settings_(flow_settings(definition.document)),
      case_text_(text_to_save(definition.document, settings_, ranks_)) {
  if (!options.resume || !ranks_.any(ranks_.is_first() && fs::is_directory(path_))) return;
  lock();
  look_back();
}

void RunFolder::lock() {
  std::vector<std::string> planned = planned_;
  planned.insert(planned.end(), {case_file, log_file, summary_file, cuts_file, report_file});
  // Checkpoints that the user has put there are for resuming.
  if (!options_.resume) planned.emplace_back(checkpoint_prefix);
  folder_ = std::make_unique<ResultsFolder>(path_, planned, ranks_);
  checkpoints_ = std::make_unique<CheckpointSeries>(*folder_, ranks_);
}

void RunFolder::look_back() {
  const Timing& time = definition_.setup.time;
  std::optional<Index> passed;
  if (!checkpoints_->is_empty()) {
    const CheckpointRecord record = checkpoints_->newest_record();
    std::vector<std::string> changed = changes(record.settings, settings_);
    const Schedule schedule = record.schedule();
    if (const Index after = schedule.step_at(time.average_from.value_or(Bounds::far));
        after < record.step && after != averages_after(record.values)) {
      changed.push_back(fmt::format("time.average_from is new, and lies before the checkpoint's {:.6g} s",
                                    schedule.time_at(record.step)));
    }
    if (!changed.empty()) {
      throw InputError(
          fmt::format("Cannot resume from the checkpoint of step {} in {}, as the case has changed: {}. Undo "
                      "that, or leave out --resume. `initial.from` starts a new run from this flow.",
                      record.step, folder_->path().string(), fmt::join(changed, "; ")));
    }
    timing_ = record.timing;
    covered_cells_ = record.covered_cells;
    if (record.step > schedule.last_step(time)) passed = record.step;
  }
  if (ranks_.is_first()) {
    const bool is_same_case = text_of(folder_->path() / case_file) == case_text_;
    const bool is_same_run = timing_ || is_same_case;
    const std::optional<EarlierSummary> summary = read_summary(folder_->path());
    if (is_same_run && summary && summary->status == "finished" &&
        (summary->steps >= Schedule{summary->time_step}.last_step(time) ||
         (summary->has_met_rule && is_same_case))) {
      passed = summary->steps;
    }
    repeats_unfinished_run_ = is_same_run && !summary;
    follows_finished_run_ = summary && summary->status == "finished";
  }
  completion_ =
      ranks_.first_text(passed ? fmt::format("Nothing is left to do: the run in {} has reached step {}.",
                                             folder_->path().string(), *passed)
                               : "");
}

void RunFolder::take_over(Simulation& simulation, Diagnostics& diagnostics) {
  if (!folder_) lock();
  folder_->check_writable(planned_);
  folder_->check_writable({checkpoint_prefix});
  if (timing_) {
    checkpoints_->restore_newest(simulation);
    check_resume_loses_nothing(simulation.step());
    for (const std::string& complaint : checkpoints_->complaints())
      diagnostics.warnings.push_back(complaint + " Going back to an earlier one.");
    diagnostics.notes.push_back(fmt::format("Resuming from the checkpoint at {:.6g} s (step {})",
                                            simulation.time(), simulation.step()));
    for (const char* of_the_end : {summary_file, mean_file, spectra_file, cuts_file, report_file})
      folder_->remove(of_the_end);
    HistoryFile::rewind(*folder_, simulation.step());
    FileSeries::rewind_all(*folder_, simulation.step(), simulation.schedule());
  } else {
    start_afresh(diagnostics);
  }
  folder_->remove_drafts();
  folder_->publish(case_file, case_text_);
  // No rank may go on before the first has found the folder fit.
  ranks_.agree();
}

void RunFolder::check_resume_loses_nothing(Index step) const {
  std::vector<std::string> replaced = folder_->files();
  std::erase_if(replaced, [&](const std::string& name) {
    // The log only grows, and a damaged checkpoint must not bar the way to a sound one.
    if (name == log_file || name.starts_with(checkpoint_prefix)) return true;
    std::error_code unreadable;
    if (name == case_file) return fs::equivalent(folder_->path() / name, options_.case_file, unreadable);
    const std::size_t start = name.rfind("/step_");
    if (start == std::string::npos) return false;
    const std::vector<StepFile> files = step_files({name}, FileSeries::prefix(name.substr(0, start)));
    return !files.empty() && files.front().step <= step;
  });
  folder_->check_replaceable(replaced, "--resume");
}

void RunFolder::start_afresh(Diagnostics& diagnostics) {
  Node document = definition_.document;
  const MovedInputs inputs(document, *folder_, ranks_);
  if (options_.resume) {
    diagnostics.notes.emplace_back(
        "There is no checkpoint to resume from, so the run starts at the beginning");
    if (follows_finished_run_ && inputs.is_empty())
      diagnostics.notes.back() +=
          ". To start from the finished run's last snapshot instead, name it in `initial.from`.";
  }
  const std::vector<std::string> earlier = folder_->files();
  const auto is_edited = [&](const std::string& name) { return folder_->is_edited(name); };
  const bool removes = inputs.is_empty() &&
                       (options_.overwrite ||
                        (repeats_unfinished_run_ && std::none_of(earlier.begin(), earlier.end(), is_edited)));
  fs::path aside;
  if (removes) {
    if (options_.overwrite) folder_->check_replaceable(earlier, "--overwrite");
    folder_->remove_earlier();
  } else {
    aside = folder_->move_earlier_aside();
  }
  aside = ranks_.first_text(aside);
  if (!aside.empty()) diagnostics.notes.push_back("Earlier results moved to " + aside.string());
  if (!inputs.is_empty()) {
    diagnostics.notes.emplace_back(
        "This case reads from them, so they are kept, and the saved case names them there");
    inputs.follow(aside);
    settings_ = flow_settings(document);
    case_text_ = text_to_save(document, settings_, ranks_);
  }
  checkpoints_ = std::make_unique<CheckpointSeries>(*folder_, ranks_);
}

}  // namespace lbm
