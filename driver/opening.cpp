#include "driver/opening.hpp"

#include <fstream>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "driver/observers.hpp"
#include "io/checksum.hpp"
#include "io/report/cuts_file.hpp"
#include "io/report/report.hpp"
#include "io/results/file_series.hpp"
#include "io/results/history_file.hpp"
#include "io/results/summary.hpp"

namespace lbm {
namespace {

namespace fs = std::filesystem;

std::string text_of(const fs::path& file) {
  std::ifstream stream(file, std::ios::binary);
  return {std::istreambuf_iterator(stream), {}};
}

/// The checksum tells apart two cases of one text whose geometry files differ.
std::string text_to_save(const Node& document, const Settings& settings, const Ranks& ranks) {
  std::string meanings;
  for (const auto& [path, setting] : settings) meanings += fmt::format("{}={}\n", path, setting.meaning);
  // Each rank has read the case and its files for itself.
  if (ranks.first_text(meanings) != meanings) {
    throw InputError(
        fmt::format("Rank {} has read another case or other geometry than rank 0. Put the files where all "
                    "machines see the same ones.",
                    ranks.rank()));
  }
  return ranks.first_text(fmt::format("{}# Checksum of the flow's settings and geometry: {:016x}\n",
                                      to_yaml(document), checksum_of_text(meanings)));
}

}  // namespace

Opening::Opening(const RunOptions& options, const Case& definition, Ranks ranks)
    : options_(options),
      definition_(definition),
      ranks_(std::move(ranks)),
      path_(options.output.empty() ? "results/" + definition.name : options.output),
      planned_(observer_files(definition)),
      settings_(flow_settings(definition.document)),
      case_text_(text_to_save(definition.document, settings_, ranks_)) {
  if (!options.resume || !ranks_.any(ranks_.is_first() && fs::is_directory(path_))) return;
  lock();
  look_back();
}

void Opening::lock() {
  std::vector<std::string> planned = planned_;
  planned.insert(planned.end(), {case_file, log_file, summary_file, cuts_file, report_file});
  // Checkpoints that the user has put there are for resuming.
  if (!options_.resume) planned.emplace_back(checkpoint_prefix);
  folder_ = std::make_unique<ResultsFolder>(path_, planned, ranks_);
  checkpoints_ = std::make_unique<CheckpointSeries>(*folder_, ranks_);
}

void Opening::look_back() {
  const Timing& time = definition_.setup.time;
  std::optional<Index> passed;
  if (!checkpoints_->is_empty()) {
    const CheckpointRecord record = checkpoints_->newest_record();
    std::vector<std::string> changed = changes(record.settings, settings_);
    if (const Index after = step_at(time.average_from.value_or(Bounds::far), record.timing.time_step);
        after < record.step && after != averages_after(record.values)) {
      changed.push_back(fmt::format("time.average_from is new, and lies before the checkpoint's {:.6g} s",
                                    static_cast<double>(record.step) * record.timing.time_step));
    }
    if (!changed.empty()) {
      throw InputError(
          fmt::format("Cannot resume from the checkpoint of step {} in {}, as the case has changed: {}. Undo "
                      "that, or leave out --resume. `initial.from` starts a new run from this flow.",
                      record.step, folder_->path().string(), fmt::join(changed, "; ")));
    }
    timing_ = {record.timing.time_step, record.timing.ramp_steps, transport_steps(record.values),
               had_wall_model(record.values)};
    if (record.step > last_step(time, record.timing.time_step)) passed = record.step;
  }
  if (ranks_.is_first()) {
    const bool is_same_case = text_of(folder_->path() / case_file) == case_text_;
    const bool is_same_run = timing_ || is_same_case;
    const std::optional<EarlierSummary> summary = read_summary(folder_->path());
    if (is_same_run && summary && summary->status == "finished" &&
        (summary->steps >= last_step(time, summary->time_step) || (summary->is_steady && is_same_case))) {
      passed = summary->steps;
    }
    repeats_unfinished_run_ = is_same_run && !summary;
  }
  completion_ =
      ranks_.first_text(passed ? fmt::format("Nothing is left to do: the run in {} has reached step {}.",
                                             folder_->path().string(), *passed)
                               : "");
}

void Opening::take_over(Simulation& simulation, Remarks& remarks) {
  if (!folder_) lock();
  if (timing_) {
    folder_->check_unedited("--resume", options_.case_file);
    checkpoints_->restore_newest(simulation);
    for (const std::string& complaint : checkpoints_->complaints())
      remarks.warnings.push_back(complaint + " Going back to an earlier one.");
    remarks.notes.push_back(fmt::format("Resuming from the checkpoint at {:.6g} s (step {})",
                                        simulation.time(), simulation.step()));
    for (const char* of_the_end : {summary_file, mean_file, cuts_file, report_file})
      folder_->remove(of_the_end);
    HistoryFile::rewind(*folder_, simulation.step());
    FileSeries::rewind_all(*folder_, simulation.step(), simulation.units().time);
  } else {
    start_afresh(remarks);
  }
  folder_->remove_drafts();
  folder_->publish_editable(case_file, case_text_);
}

void Opening::start_afresh(Remarks& remarks) {
  if (options_.resume)
    remarks.notes.emplace_back("There is no checkpoint to resume from, so the run starts at the beginning");
  if (options_.overwrite) folder_->check_unedited("--overwrite");
  if (options_.overwrite || repeats_unfinished_run_) {
    folder_->remove_earlier();
  } else if (const fs::path aside = folder_->move_earlier_aside(); !aside.empty()) {
    remarks.notes.push_back("Earlier results moved to " + aside.string());
  }
  checkpoints_ = std::make_unique<CheckpointSeries>(*folder_, ranks_);
}

}  // namespace lbm
