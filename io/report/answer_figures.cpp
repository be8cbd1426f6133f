#include <algorithm>
#include <cmath>
#include <set>

#include <fmt/format.h>

#include "io/report/figures.hpp"

namespace lbm {
namespace {

std::string quantity_in_words(const ColumnName& name, const std::string& column) {
  static const std::map<std::string, std::string> titles{{"cd", "drag coefficient"},
                                                         {"cl", "lift coefficient"},
                                                         {"cs", "side force coefficient"},
                                                         {"max_temperature", "highest temperature"},
                                                         {"max_speed", "highest speed"},
                                                         {"pmv", "predicted mean vote"},
                                                         {"ppd", "predicted share dissatisfied"},
                                                         {"time", "time to the threshold"}};
  if (const auto found = titles.find(name.quantity); found != titles.end()) return found->second;
  if (name.quantity.ends_with("_cadr")) return "clean-air delivery rate";
  if (name.owner == name.quantity) return column.substr(name.owner.size() + 1) + " in the air";
  if (name.owner.empty()) return column;
  std::string title = name.quantity + (name.is_component ? fmt::format(" along {}", column.back()) : "");
  std::ranges::replace(title, '_', ' ');
  return title;
}

int decade_of(double size) { return size > 0 ? static_cast<int>(std::floor(std::log10(size))) : 0; }

/// Rounded to a multiple of 10^place.
std::string rounded_text(double value, int place) {
  const double step = std::pow(10.0, place);
  const double rounded = std::round(value / step) * step + 0.0;
  if (place >= -7 && std::abs(rounded) < 1e9) return fmt::format("{:.{}f}", rounded, std::max(0, -place));
  if (rounded == 0) return "0";
  return fmt::format("{:.{}e}", rounded, std::max(0, decade_of(std::abs(rounded) * (1 + 1e-12)) - place));
}

/// The error keeps two digits up to 29, and else one, and the value ends where that does. With no error it
/// has three digits. They are digits of `size`, as the zero of a temperature or a pressure is arbitrary.
std::string answer_text(double value, std::optional<double> error, double size) {
  if (!error)
    return element("b", rounded_text(value, size >= 1e6 ? decade_of(size) - 2
                                            : size > 0  ? std::min(0, decade_of(size) - 2)
                                                        : 0));
  const int finest = size > 0 ? decade_of(size) - 3 : *error > 0 ? decade_of(*error) - 1 : 0;
  const int place = *error > 0 ? std::max(finest, decade_of(*error / 3)) : finest;
  const double width = size > 0 ? std::max(*error, std::pow(10.0, place)) : *error;
  return element("b", rounded_text(value, place)) + "± " + rounded_text(width, place);
}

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
  const bool has_ambient = name.quantity == "pressure" || name.quantity == "total_pressure";
  // Both of these are judged on a scale of their own, however near to its zero they lie.
  const double size =
      name.dimension() == Dimension::temperature ? 10
      : name.quantity == "pmv"
          ? 1
          : std::abs(unit.difference(si - (has_ambient ? run.summary.value("ambient_pressure", 0.0) : 0)));
  const std::string figure = answer_text(
      unit.value(si), basis == Basis::mean_with_error ? std::optional(unit.difference(error)) : std::nullopt,
      size);
  constexpr std::array notes{"mean", "mean, no error bar", "last value"};
  return element("div class=\"answer\"",
                 element("div", (name.owner.empty() ? "" : element("strong", escaped(name.owner))) +
                                    escaped(quantity_in_words(name, column))) +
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
  note += "The error of the grid is not included: for that, compare with a run on finer cells.";
  return element("div class=\"answers\"", cards) + element("p class=\"aside\"", note);
}

}  // namespace lbm
