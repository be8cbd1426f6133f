#include "io/study/study_report.hpp"

#include <set>

#include <fmt/format.h>

#include "io/pictures/chart.hpp"
#include "io/report/answers.hpp"
#include "io/report/figure_text.hpp"
#include "io/report/private_names.hpp"
#include "io/report/report.hpp"
#include "io/report/saved_run.hpp"
#include "io/text/scanner.hpp"
#include "solver/base/text.hpp"

namespace lbm {
namespace {

using Rows = std::vector<std::vector<std::string>>;

const std::vector<Colour> run_colours{{31, 119, 180},  {230, 120, 20}, {44, 160, 44},   {214, 39, 40},
                                      {148, 103, 189}, {140, 86, 75},  {227, 119, 194}, {100, 100, 100}};

/// A value with its error bar.
struct Mark {
  double x, value, error;
};

struct Curve {
  std::string label;
  std::vector<Mark> marks;
};

/// That of the grid, if it is known, and else that of the averaging.
std::optional<double> error_of(const RunOutcome& outcome, const std::string& column) {
  const auto known = outcome.convergence.find(column);
  return known == outcome.convergence.end() ? outcome.figures.at(column).error : known->second.band;
}

Axis with_margin(std::string label, const Range& range) {
  return {std::move(label), range.lowest - 0.08 * range.size(), range.highest + 0.08 * range.size()};
}

std::string chart_of(const std::vector<Curve>& curves, const std::string& x_label, const std::string& y_label,
                     const std::string& caption) {
  Range xs;
  Range ys;
  for (const Curve& curve : curves) {
    for (const auto& [x, value, error] : curve.marks) {
      xs.take_in(x);
      ys.take_in(value - error);
      ys.take_in(value + error);
    }
  }
  if (xs.size() == 0) return "";
  Chart chart(with_margin(x_label, xs), with_margin(y_label, ys), false);
  std::string legend;
  for (std::size_t n = 0; n < std::min(curves.size(), run_colours.size()); ++n) {
    std::vector<Mark> marks = curves[n].marks;
    std::ranges::sort(marks, {}, &Mark::x);
    std::array<std::vector<double>, 2> line;
    for (const auto& [x, value, error] : marks) {
      line[0].push_back(x);
      line[1].push_back(value);
      const double cap = 0.008 * xs.size();
      chart.add_line({x, x}, {value - error, value + error}, run_colours[n]);
      for (const double end : {value - error, value + error})
        chart.add_line({x - cap, x + cap}, {end, end}, run_colours[n]);
    }
    chart.add_line(line[0], line[1], run_colours[n]);
    if (curves.size() > 1) legend += " " + swatch(run_colours[n], curves[n].label);
  }
  if (curves.size() > run_colours.size())
    legend += fmt::format(" The first {} of {} curves.", run_colours.size(), curves.size());
  return html_figure(chart.svg(), escaped(caption) + legend);
}

class StudyPage {
 public:
  explicit StudyPage(const StudyResults& results)
      : results_(results), plan_(results.plan()), private_names_(plan_.document(), "") {
    std::map<std::string, double> largest;
    for (const RunOutcome& outcome : results.outcomes()) {
      if (outcome.run.grid == 0) finest_.push_back(&outcome);
      for (const auto& [column, figure] : outcome.figures)
        largest[column] = std::max(largest[column], std::abs(figure.value));
    }
    const auto finished = std::ranges::find_if(results.outcomes(), &RunOutcome::is_finished);
    if (finished == results.outcomes().end()) return;
    SavedRun first = read_saved_run(results.folder_of(*finished));
    first.summary["mean"] = largest;
    answers_ = answer_columns(first.summary, first.saved_case);
    units_ = first.units;
    ambient_pressure_ = first.summary.value("ambient_pressure", 0.0);
  }

  std::string outcome() const {
    const auto count = std::ssize(results_.outcomes());
    const auto finished = std::ranges::count_if(results_.outcomes(), &RunOutcome::is_finished);
    if (finished == count)
      return element("p class=\"aside\"", fmt::format("All {} runs have finished.", count));
    return element(
        "p class=\"warning\"",
        fmt::format("<b>Only {} of {} runs have finished.</b> The last table says why.", finished, count));
  }

  std::string answers() const {
    if (answers_.empty()) return "";
    Rows rows{keys()};
    for (const std::string& column : answers_) rows.front().push_back(escaped(label_of(column)));
    for (const RunOutcome* outcome : finest_) {
      std::vector<std::string>& row = rows.emplace_back(values_of(*outcome));
      for (const std::string& column : answers_) {
        const auto figure = outcome->figures.find(column);
        row.push_back(figure == outcome->figures.end()
                          ? ""
                          : figure_html(ColumnName(column), unit_of(column), figure->second.value,
                                        error_of(*outcome, column), ambient_pressure_));
      }
    }
    std::string html = html_table(rows) + element("p class=\"aside\"",
                                                  plan_.study().grids > 1
                                                      ? "These are of the finest grid. The errors cover the "
                                                        "grid and the averaging, and not the models."
                                                      : "The errors cover the averaging, and not the grid.");
    for (const std::string& column : answers_) html += sweep_chart(column);
    return html;
  }

  std::string grids() const {
    std::string html;
    for (const std::string& column : plan_.study().grids > 1 ? answers_ : std::vector<std::string>{})
      html += element("h3", escaped(label_of(column))) + grid_table(column) + grid_chart(column);
    if (html.empty()) return "";
    return element("p class=\"aside\"",
                   "The order is observed on the three finest grids. It is left empty where their values "
                   "swing, or differ by less than their errors.") +
           html;
  }

  std::string warnings() const {
    constexpr std::size_t most = 50;
    std::set<std::string> seen;
    std::string html;
    for (const RunOutcome* outcome : finest_) {
      for (const std::string& warning : outcome->warnings) {
        // The same one, with other figures.
        std::string kind = warning;
        std::erase_if(kind, [](unsigned char letter) { return std::isalpha(letter) == 0; });
        if (seen.size() < most && seen.insert(kind).second)
          html += element("p class=\"warning\"",
                          escaped(outcome->run.name + ": " + private_names_.removed_from(warning)));
      }
    }
    return html;
  }

  std::string runs() const {
    Rows rows{{"Run", "Status", "Finest cells", "Cells of air", "Took"}};
    for (const RunOutcome& outcome : results_.outcomes()) {
      const std::string name = escaped(outcome.run.name);
      const bool has_run = outcome.cells > 0;
      rows.push_back(
          {has_run ? element(fmt::format(R"(a href="{}/{}")", name, report_file), name) : name,
           escaped(outcome.status +
                   (outcome.error.empty() ? "" : ": " + private_names_.removed_from(outcome.error))),
           has_run ? units_.instead_of("m").text(outcome.cell_size, 3) : "",
           has_run ? fmt::format("{:.0f}", outcome.cells) : "",
           has_run ? duration_text(outcome.seconds) : ""});
    }
    return html_table(rows);
  }

 private:
  ShownUnit unit_of(const std::string& column) const { return units_.of(ColumnName(column)); }
  std::string label_of(const std::string& column) const {
    const std::string owner = ColumnName(column).owner;
    return unit_of(column).label((owner.empty() ? "" : owner + ": ") + quantity_in_words(column));
  }
  Mark mark_of(double x, const RunOutcome& outcome, const std::string& column) const {
    return {x, unit_of(column).value(outcome.figures.at(column).value),
            unit_of(column).difference(error_of(outcome, column).value_or(0))};
  }

  std::vector<std::string> keys() const {
    std::vector<std::string> names;
    for (int n = 0; n < std::ssize(plan_.study().variations); ++n)
      names.push_back(escaped(plan_.short_key(n)));
    return names;
  }

  std::vector<std::string> values_of(const RunOutcome& outcome) const {
    std::vector<std::string> texts;
    for (std::size_t n = 0; const Variation& variation : plan_.study().variations)
      texts.push_back(escaped(private_names_.removed_from(variation.values[outcome.run.choices[n++]])));
    return texts;
  }

  /// Along the variation that has the most values, among those of numbers in one unit.
  std::string sweep_chart(const std::string& column) const {
    int along = -1;
    std::vector<double> xs;
    std::string unit;
    for (int n = 0; n < std::ssize(plan_.study().variations); ++n) {
      std::vector<double> numbers;
      std::set<std::string_view> units;
      for (const std::string& text : plan_.study().variations[n].values) {
        const Quantity quantity = split_any_unit(text).value_or(Quantity{text});
        numbers.push_back(to_number(trimmed(quantity.value)).value_or(NAN));
        if (numbers.back() != 0 || !quantity.unit.symbol.empty()) units.insert(quantity.unit.symbol);
      }
      if (units.size() != 1 || numbers.size() <= xs.size() ||
          !std::ranges::all_of(numbers, [](double x) { return std::isfinite(x); }))
        continue;
      along = n;
      xs = numbers;
      unit = *units.begin();
    }
    if (along < 0) return "";
    std::vector<Curve> curves;
    for (const RunOutcome* outcome : finest_) {
      if (!outcome->figures.contains(column)) continue;
      const std::string label = private_names_.removed_from(plan_.label_of(outcome->run, along));
      const auto same = std::ranges::find(curves, label, &Curve::label);
      (same == curves.end() ? curves.emplace_back(Curve{label}) : *same)
          .marks.push_back(mark_of(xs[outcome->run.choices[along]], *outcome, column));
    }
    return chart_of(curves, plan_.short_key(along) + (unit.empty() ? "" : " (" + unit + ")"),
                    label_of(column), "");
  }

  std::span<const RunOutcome> grids_of(const RunOutcome& finest) const {
    return {&finest, static_cast<std::size_t>(plan_.study().grids)};
  }

  std::string grid_table(const std::string& column) const {
    const auto digits = [&](double value) { return fmt::format("{:.5g}", unit_of(column).value(value)); };
    Rows rows{keys()};
    for (int grid = plan_.study().grids; grid > 0; --grid)
      rows.front().push_back(fmt::format("Grid {}", grid));
    rows.front().insert(rows.front().end(), {"Order", "Extrapolated", "Error band"});
    for (const RunOutcome* finest : finest_) {
      std::vector<std::string>& row = rows.emplace_back(values_of(*finest));
      const Index first_grid = std::ssize(row);
      for (const RunOutcome& outcome : grids_of(*finest)) {
        const auto figure = outcome.figures.find(column);
        row.insert(row.begin() + first_grid,
                   figure == outcome.figures.end() ? "" : digits(figure->second.value));
      }
      const auto known = finest->convergence.find(column);
      if (known == finest->convergence.end()) {
        row.resize(rows.front().size());
        continue;
      }
      const auto& [order, extrapolated, band] = known->second;
      row.insert(row.end(),
                 {order ? fmt::format("{:.1f}", *order) : "", extrapolated ? digits(*extrapolated) : "",
                  fmt::format("± {:.2g}", unit_of(column).difference(band))});
    }
    return html_table(rows);
  }

  std::string grid_chart(const std::string& column) const {
    const ShownUnit length = units_.instead_of("m");
    std::vector<Curve> curves;
    for (const RunOutcome* finest : finest_) {
      Curve& curve = curves.emplace_back(Curve{private_names_.removed_from(plan_.label_of(finest->run))});
      for (const RunOutcome& outcome : grids_of(*finest)) {
        if (outcome.figures.contains(column))
          curve.marks.push_back(mark_of(length.value(outcome.cell_size), outcome, column));
      }
      if (const auto known = finest->convergence.find(column);
          known != finest->convergence.end() && known->second.extrapolated)
        curve.marks.push_back({0, unit_of(column).value(known->second.extrapolated.value_or(0)), 0});
    }
    return chart_of(curves, length.label("finest cells"), label_of(column),
                    "The finest grid has the whole error band. A value at zero is extrapolated.");
  }

  const StudyResults& results_;
  const StudyPlan& plan_;
  PrivateNames private_names_;
  std::vector<const RunOutcome*> finest_;
  /// Where the largest are picked, of all runs.
  std::vector<std::string> answers_;
  UserUnits units_;
  double ambient_pressure_ = 0;
};

}  // namespace

std::string study_report_html(const StudyResults& results, const std::vector<ComfortMap>& maps) {
  const StudyPage parts(results);
  const std::optional<WindComfort>& comfort = results.plan().study().wind_comfort;
  return page(
      results.plan().name(),
      parts.outcome() +
          section_of("Wind comfort", comfort ? comfort_figures(maps, criteria_of(comfort->standard)) : "") +
          section_of("Results", parts.answers()) + section_of("Warnings", parts.warnings()) +
          section_of("Grids", parts.grids()) + section_of("Runs", parts.runs()));
}

}  // namespace lbm
