#include "io/checkpoints/checkpoint_series.hpp"

#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace lbm {
namespace {

std::string name_of(Index step) { return step_file_name(checkpoint_prefix, step, checkpoint_ending); }

}  // namespace

CheckpointSeries::CheckpointSeries(ResultsFolder& folder, const Ranks& ranks)
    : folder_(folder), ranks_(ranks) {
  if (ranks.is_first()) {
    for (const StepFile& file : find_step_files(folder.path(), checkpoint_prefix, {checkpoint_ending})) {
      if (file.name == name_of(file.step)) steps_.push_back(file.step);
    }
  }
  steps_ = ranks.gather<Index>(steps_);
}

CheckpointRecord CheckpointSeries::newest_that(const std::function<void(CheckpointFile&)>& read) {
  for (; !steps_.empty(); steps_.pop_back()) {
    const std::filesystem::path path = folder_.path() / name_of(steps_.back());
    CheckpointFile file(path, ranks_);
    try {
      read(file);
    } catch (const std::out_of_range&) {
      // The owners of the state look their values up by name.
      throw InputError(
          fmt::format("{} lacks a value that this run needs, so it is not of this case or of this release. "
                      "Leave out --resume: `initial.from` starts a new run from its flow.",
                      path.string()));
    }
    if (file.damage().empty()) return file.record();
    complaints_.push_back(fmt::format("{} {}.", path.string(), file.damage()));
    if (ranks_.is_first() && !folder_.has(name_of(steps_.back()))) {
      throw InputError(complaints_.back() +
                       " This run did not write it and may not replace it. Remove it, or put back a copy.");
    }
    damaged_steps_.push_back(steps_.back());
  }
  throw InputError(
      fmt::format("No checkpoint is sound. {} Put back a copy, or leave out --resume to start again.",
                  fmt::join(complaints_, " ")));
}

CheckpointRecord CheckpointSeries::newest_record() {
  return newest_that([](CheckpointFile& /*file*/) {});
}

void CheckpointSeries::restore_newest(Simulation& simulation) {
  newest_that([&](CheckpointFile& file) { file.restore(simulation); });
}

std::string CheckpointSeries::write(Simulation& simulation, const Settings& settings,
                                    const std::string& case_text, int keep) {
  const Index step = simulation.step();
  if (!steps_.empty() && steps_.back() == step) return name_of(step);
  folder_.publish_together(ranks_, name_of(step), [&](const std::filesystem::path& file) {
    write_checkpoint(file, simulation, settings, case_text);
  });
  steps_.push_back(step);

  std::vector<Index> spent = std::exchange(damaged_steps_, {});
  for (; std::ssize(steps_) > keep; steps_.erase(steps_.begin())) spent.push_back(steps_.front());
  for (const Index old : spent) {
    if (old != step) folder_.remove(name_of(old));
  }
  return name_of(step);
}

}  // namespace lbm
