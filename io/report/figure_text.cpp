#include "io/report/figure_text.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "io/pictures/html.hpp"

namespace lbm {
namespace {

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

}  // namespace

std::string quantity_in_words(const std::string& column) {
  const ColumnName name(column);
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

std::string figure_html(const ColumnName& name, const ShownUnit& unit, double value,
                        std::optional<double> error, double ambient_pressure) {
  const bool has_ambient = name.quantity == "pressure" || name.quantity == "total_pressure";
  // Both of these are judged on a scale of their own, however near to its zero they lie.
  const double size = name.dimension() == Dimension::temperature ? 10
                      : name.quantity == "pmv"
                          ? 1
                          : std::abs(unit.difference(value - (has_ambient ? ambient_pressure : 0)));
  return answer_text(unit.value(value), error ? std::optional(unit.difference(*error)) : std::nullopt, size);
}

}  // namespace lbm
