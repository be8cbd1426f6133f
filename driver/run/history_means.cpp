#include "driver/run/history_means.hpp"

namespace lbm {
namespace {

constexpr std::string_view column_prefix = "mean of ";
constexpr std::string_view swings_prefix = "swings of ";
constexpr const char* step_key = "last step in the means";

}  // namespace

HistoryMeans::HistoryMeans(Simulation& simulation) : simulation_(simulation) {
  StateValues& kept = simulation.kept_values();
  if (simulation.schedule().averages_after.value_or(most_steps) < simulation.step()) {
    for (const auto& [key, state] : kept) {
      if (key.starts_with(column_prefix))
        columns_.emplace(key.substr(column_prefix.size()), RunningMean(state));
      if (key.starts_with(swings_prefix))
        SwingCount::members().restore(state, swings_[key.substr(swings_prefix.size())]);
      if (key == step_key) last_step_ = static_cast<Index>(number_in(state, "step"));
    }
  }
  std::erase_if(kept, [](const auto& entry) {
    return entry.first.starts_with(column_prefix) || entry.first.starts_with(swings_prefix);
  });
}

void HistoryMeans::add(const Row& row, double weight) {
  const Index step = simulation_.step();
  if (step <= last_step_ || step < simulation_.schedule().averages_after.value_or(most_steps + 1)) return;
  last_step_ = step;
  for (const Column& column : row) {
    if (!column.value || column.name == "time" || column.name == "step") continue;
    columns_[column.name].add(*column.value, weight);
    swings_[column.name].add(*column.value);
  }
}

void HistoryMeans::save() const {
  StateValues& kept = simulation_.kept_values();
  kept[step_key] = {{"step", {static_cast<double>(last_step_)}}};
  for (const auto& [name, mean] : columns_) kept[std::string(column_prefix) + name] = mean.state();
  for (const auto& [name, count] : swings_)
    kept[std::string(swings_prefix) + name] = SwingCount::members().save(count);
}

Row HistoryMeans::by_column(const Row& row, std::optional<double> (RunningMean::*value)() const) const {
  Row result;
  for (const Column& column : row) {
    if (const auto found = columns_.find(column.name); found != columns_.end())
      result.push_back({column.name, (found->second.*value)()});
  }
  return result;
}

Row HistoryMeans::means(const Row& row) const { return by_column(row, &RunningMean::mean); }
Row HistoryMeans::errors(const Row& row) const { return by_column(row, &RunningMean::error); }

double HistoryMeans::cycles_of(const std::string& column) const {
  const auto found = swings_.find(column);
  return found == swings_.end() ? 0 : found->second.crossings / 2;
}

const RunningMean* HistoryMeans::of(const std::string& column) const {
  const auto found = columns_.find(column);
  return found == columns_.end() ? nullptr : &found->second;
}

}  // namespace lbm
