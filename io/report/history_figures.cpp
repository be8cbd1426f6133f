#include <algorithm>
#include <cmath>

#include "io/files/input_file.hpp"
#include "io/report/figures.hpp"
#include "io/results/table.hpp"

namespace lbm {
namespace {

/// Those of Okabe and Ito (2008), which the colour-blind can tell apart.
constexpr std::array<Colour, 6> line_colours{
    {{0, 114, 178}, {213, 94, 0}, {0, 158, 115}, {204, 121, 167}, {230, 159, 0}, {86, 180, 233}}};
constexpr std::size_t most_plotted_rows = 1500;
constexpr std::size_t most_charts = 40;

/// The first is the time. Of a long history it takes every n-th row.
std::vector<Series> read_history(const std::filesystem::path& file, const UserUnits& units) {
  std::ifstream counted = open_input(file);
  std::vector<Series> all =
      read_series(file, most_reported_columns,
                  std::count(std::istreambuf_iterator(counted), {}, '\n') / most_plotted_rows + 1);
  for (Series& series : all) {
    const ShownUnit unit = units.of(ColumnName(series.name));
    for (double& value : series.values) value = unit.value(value);
  }
  return all;
}

/// Columns share a chart if this is the same.
std::string chart_key(const ColumnName& name) {
  if (name.quantity == "cd" || name.quantity == "cs" || name.quantity == "cl")
    return name.owner + " coefficients";
  if (name.quantity.starts_with("cd_")) return name.owner + " drag";
  return name.is_component || name.owner == name.quantity ? name.owner + " " + name.quantity : name.quantity;
}

/// What the start of a run throws up may lie off the chart.
Axis value_axis(const std::vector<const Series*>& lines, const std::string& label) {
  const auto range_from = [&](double share) {
    std::pair range{HUGE_VAL, -HUGE_VAL};
    for (const Series* series : lines) {
      const std::vector<double>& values = series->values;
      for (auto i = static_cast<std::size_t>(share * static_cast<double>(values.size())); i < values.size();
           ++i) {
        if (std::isfinite(values[i]))
          range = {std::min(range.first, values[i]), std::max(range.second, values[i])};
      }
    }
    return range;
  };
  auto [low, high] = range_from(0);
  if (const auto [late_low, late_high] = range_from(0.3); late_low <= late_high) {
    const double reach = std::max({late_high - late_low, std::abs(late_high), std::abs(late_low)});
    low = std::max(low, late_low - reach);
    high = std::min(high, late_high + reach);
  }
  return {label, low - 0.04 * (high - low), high + 0.04 * (high - low)};
}

std::string figure_of_lines(const Series& time, const std::vector<const Series*>& lines,
                            const SavedRun& run) {
  const Json& summary = run.summary;
  const ColumnName name(lines.front()->name);
  const ShownUnit unit = run.units.of(name);
  const ShownUnit second = run.units.instead_of("s");
  const bool is_coefficient = chart_key(name).ends_with(" coefficients");
  Chart chart({second.label("time"), time.values.front(), time.values.back()},
              value_axis(lines, is_coefficient ? "coefficient" : unit.label(name.quantity)), false);
  std::string legend;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const std::string& column = lines[i]->name;
    chart.add_line(time.values, lines[i]->values, line_colours[i]);
    legend += swatch(line_colours[i], column);
    const Json error = summary.at("mean_error").value(column, Json());
    if (!error.is_number() || !summary.contains("average_from")) continue;
    const double mean = summary.at("mean").at(column);
    chart.add_band(second.value(summary.at("average_from")), unit.value(mean - error.get<double>()),
                   unit.value(mean + error.get<double>()), line_colours[i]);
  }
  return html_figure(chart.svg(), legend);
}

}  // namespace

std::string history_figures(const std::filesystem::path& file, const SavedRun& run,
                            const std::vector<std::string>& answers) {
  if (!std::filesystem::exists(file)) return "";
  const std::vector<Series> all = read_history(file, run.units);
  // Answers and other columns share no chart.
  std::vector<std::pair<std::pair<bool, std::string>, std::vector<const Series*>>> charts;
  for (const Series& series : all) {
    const ColumnName name(series.name);
    const bool is_of_interest =
        series.name != "time" && series.name != "step" && series.name != "mass" && name.quantity != "moment";
    if (!is_of_interest || std::none_of(series.values.begin(), series.values.end(),
                                        [](double value) { return std::isfinite(value); }))
      continue;
    const std::pair key{std::ranges::count(answers, series.name) > 0, chart_key(name)};
    const auto has_room = [&](const auto& chart) {
      return chart.first == key && chart.second.size() < line_colours.size();
    };
    auto chart = std::find_if(charts.begin(), charts.end(), has_room);
    if (chart == charts.end()) chart = charts.insert(chart, {key, {}});
    chart->second.push_back(&series);
  }
  std::ranges::stable_sort(charts, std::greater(), [](const auto& chart) { return chart.first.first; });
  std::string html;
  if (!run.summary.at("mean_error").empty())
    html = element("p class=\"aside\"", "A band is a mean with its error, over the time that was averaged.");
  std::string others;
  for (std::size_t i = 0; i < std::min(charts.size(), most_charts); ++i)
    (charts[i].first.first ? html : others) += figure_of_lines(all.front(), charts[i].second, run);
  if (charts.size() > most_charts)
    others += element("p class=\"aside\"", "More charts are left out; history.csv has their columns.");
  return html + folded("The other columns", others);
}

}  // namespace lbm
