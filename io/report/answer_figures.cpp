#include <set>

#include <fmt/format.h>

#include "io/report/figure_text.hpp"
#include "io/report/figures.hpp"

namespace lbm {
namespace {

enum class Basis : std::uint8_t { mean_with_error, mean, last_value };

std::string answer_card(const SavedRun& run, const std::string& column, std::set<Basis>& bases) {
  const Json mean = run.summary.at("mean").value(column, Json());
  const Json error = run.summary.at("mean_error").value(column, Json());
  const Basis basis = !mean.is_number()   ? Basis::last_value
                      : error.is_number() ? Basis::mean_with_error
                                          : Basis::mean;
  bases.insert(basis);
  const double si = mean.is_number() ? mean : run.summary.at("final").at(column);
  const ColumnName name(column);
  const ShownUnit unit = run.units.of(name);
  const std::string figure = figure_html(
      name, unit, si, basis == Basis::mean_with_error ? std::optional<double>(error) : std::nullopt,
      run.summary.value("ambient_pressure", 0.0));
  constexpr std::array notes{"mean", "mean, no error bar", "last value"};
  return element("div class=\"answer\"",
                 element("div", (name.owner.empty() ? "" : element("strong", escaped(name.owner))) +
                                    escaped(quantity_in_words(column))) +
                     element("div class=\"figure\"", figure + " " + escaped(unit.symbol)) +
                     element("small", notes[static_cast<int>(basis)]));
}

}  // namespace

std::string answer_figures(const SavedRun& run, const std::vector<std::string>& columns) {
  if (columns.empty()) return "";
  std::set<Basis> bases;
  std::string cards;
  for (const std::string& column : columns) cards += answer_card(run, column, bases);
  const ShownUnit time = run.units.instead_of("s");
  std::string note;
  if (bases != std::set{Basis::last_value}) {
    note =
        fmt::format("Means are taken from {} to {}. ", time.text(run.summary.value("average_from", 0.0), 4),
                    time.text(run.summary.at("time"), 4));
  }
  if (bases.contains(Basis::mean_with_error)) note += "± is the 95 % confidence interval of that averaging. ";
  if (bases.contains(Basis::mean))
    note += "A mean with no error bar had too few samples for one, or was worked out from the mean flow. ";
  if (bases.contains(Basis::last_value))
    note += "A last value is that of one instant, and has no error bar: the flow may still swing or drift. ";
  note += "The error of the grid is not included: for that, run a study with <code>grids</code>.";
  return element("div class=\"answers\"", cards) + element("p class=\"aside\"", note);
}

}  // namespace lbm
