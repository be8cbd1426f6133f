#include "io/study/study_results.hpp"

#include <set>

#include <fmt/format.h>

#include "io/case/suggestion.hpp"
#include "io/files/input_file.hpp"
#include "io/results/summary.hpp"
#include "io/text/checksum.hpp"
#include "io/text/column_name.hpp"

namespace lbm {

StudyResults::StudyResults(const StudyPlan& plan, std::filesystem::path folder, std::vector<StudyRun> runs)
    : plan_(plan), folder_(std::move(folder)) {
  for (StudyRun& run : runs) {
    const std::string mistake = run.mistake;
    outcomes_.push_back({std::move(run), mistake.empty() ? "waiting" : "failed", mistake});
  }
}

void StudyResults::read_figures(RunOutcome& outcome) {
  const Json summary = Json::parse(open_input(folder_of(outcome) / summary_file));
  outcome.status = summary.at("status");
  outcome.error = summary.value("error", "");
  outcome.warnings = summary.at("warnings");
  outcome.cell_size = summary.at("levels").back().at("cell_size");
  for (const Json& level : summary.at("levels")) outcome.cells += level.at("cells").get<double>();
  outcome.seconds = summary.at("setup_seconds").get<double>() + summary.at("loop_seconds").get<double>();
  if (!outcome.is_finished()) return;

  std::set<std::string> known(columns_.begin(), columns_.end());
  const std::map<std::string, Json> errors = summary.at("mean_error");
  for (const char* kind : {"final", "mean"}) {
    for (const auto& [column, value] : summary.at(kind).items()) {
      if (!value.is_number()) continue;
      const double depth = ColumnName(column).is_extensive() ? outcome.run.depth : 1;
      Figure& figure = outcome.figures[column] = {value.get<double>() / depth};
      if (const auto error = errors.find(column); error != errors.end() && error->second.is_number())
        figure.error = error->second.get<double>() / depth;
      if (known.insert(column).second) columns_.push_back(column);
    }
  }
}

bool StudyResults::has_own_results(const StudyRun& run) const {
  const std::filesystem::path folder = folder_ / run.name;
  return run.mistake.empty() && std::filesystem::exists(folder / summary_file) &&
         std::filesystem::exists(folder / case_file) &&
         read_input(folder / case_file, 200, "Move it away.") == run.case_text;
}

std::string StudyResults::failure_note(const StudyRun& run, const std::string& error) {
  return fmt::format("{:016x}\n{}", checksum_of_text(run.case_text), error);
}

void StudyResults::look_for(int number) {
  const StudyRun& run = outcomes_[number].run;
  const std::filesystem::path file = folder_ / failure_file(run);
  const std::string note = std::filesystem::exists(file) ? read_input(file, 200, "Remove it.") : "";
  const std::string start = failure_note(run, "");
  if (note.starts_with(start)) return read(number, note.substr(start.size()));
  if (has_own_results(run)) read(number);
}

void StudyResults::read(int number, const std::string& error) {
  RunOutcome& outcome = outcomes_[number];
  const auto fail = [&](const std::string& why) { outcome = {StudyRun(outcome.run), "failed", why}; };
  outcome = {StudyRun(outcome.run)};
  try {
    if (error.empty() ? std::filesystem::exists(folder_of(outcome) / summary_file)
                      : has_own_results(outcome.run))
      read_figures(outcome);
  } catch (const Json::exception& fault) {
    fail(fmt::format("cannot read its {}: {}", summary_file, fault.what()));
  }
  if (!error.empty() && outcome.status != "diverged") fail(error);
  compare_grids(number - outcome.run.grid);
}

void StudyResults::compare_grids(int finest) {
  const std::span runs = std::span(outcomes_).subspan(finest, plan_.study().grids);
  runs.front().convergence.clear();
  for (const auto& [column, figure] : runs.front().figures) {
    std::vector<GridValue> grids;
    for (const RunOutcome& run : runs) {
      const auto own = run.figures.find(column);
      // Automatic levels may give a coarser grid finer cells.
      if (own == run.figures.end() || (!grids.empty() && run.cell_size < 1.05 * grids.back().cell_size))
        break;
      grids.push_back({run.cell_size, own->second.value, own->second.error.value_or(0)});
    }
    if (grids.size() > 1 && column != "time" && column != "step")
      runs.front().convergence[column] = converge(grids);
  }
}

std::string StudyResults::table() const {
  const auto number = [](const std::optional<double>& value) {
    return value ? fmt::format("{}", *value) : "";
  };
  const std::vector<Variation>& variations = plan_.study().variations;
  const bool has_grids = plan_.study().grids > 1;
  const bool has_errors = std::ranges::any_of(outcomes_, [](const RunOutcome& outcome) {
    return std::ranges::any_of(outcome.figures,
                               [](const auto& each) { return each.second.error.has_value(); });
  });
  std::string text;
  for (int index = 0; const RunOutcome& outcome : outcomes_) {
    std::vector<std::string> names;
    std::vector<std::string> fields;
    const auto add = [&](std::string name, std::string field) {
      names.push_back(std::move(name));
      fields.push_back(std::move(field));
    };
    const auto if_run = [&](double value) { return outcome.cells > 0 ? number(value) : ""; };
    add("run", std::to_string(index++));
    for (std::size_t n = 0; n < variations.size(); ++n)
      add(variations[n].key, variations[n].values[outcome.run.choices[n]]);
    if (has_grids) add("grid", std::to_string(outcome.run.grid + 1));
    add("status", outcome.status);
    add("cell_size", if_run(outcome.cell_size));
    add("cells", if_run(outcome.cells));
    add("seconds", if_run(outcome.seconds));
    for (const std::string& column : columns_) {
      const auto figure = outcome.figures.find(column);
      const bool has_figure = figure != outcome.figures.end();
      const bool is_taken =
          is_among(column, {"run", "grid", "status", "cell_size", "cells", "seconds", "folder", "message"});
      add(is_taken ? "history." + column : column, has_figure ? number(figure->second.value) : "");
      if (column == "time" || column == "step") continue;
      if (has_errors) add(column + ".error", has_figure ? number(figure->second.error) : "");
      if (!has_grids) continue;
      const auto found = outcome.convergence.find(column);
      const bool is_known = found != outcome.convergence.end();
      add(column + ".order", is_known ? number(found->second.order) : "");
      add(column + ".extrapolated", is_known ? number(found->second.extrapolated) : "");
      add(column + ".error_band", is_known ? number(found->second.band) : "");
    }
    add("folder", outcome.run.name);
    add("message", outcome.error.substr(0, outcome.error.find('\n')));
    if (text.empty()) text = csv_line({}, names);
    text += csv_line({}, fields);
  }
  return text;
}

}  // namespace lbm
