#include "io/text/quantity.hpp"

#include <algorithm>
#include <array>
#include <numbers>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "io/text/encoding.hpp"
#include "kernels/base/errors.hpp"

namespace lbm {
namespace {

constexpr double foot = 0.3048;
constexpr double inch = 0.0254;
constexpr double pi = std::numbers::pi;

constexpr auto known_units = [] {
  using enum Dimension;
  return std::to_array<Unit>({
      {"m", length, 1},
      {"cm", length, 1e-2},
      {"mm", length, 1e-3},
      {"um", length, 1e-6},
      {"µm", length, 1e-6},
      {"km", length, 1e3},
      {"in", length, inch},
      {"ft", length, foot},
      {"m2", area, 1},
      {"cm2", area, 1e-4},
      {"mm2", area, 1e-6},
      {"in2", area, inch * inch},
      {"ft2", area, foot * foot},
      {"s", time, 1},
      {"ms", time, 1e-3},
      {"us", time, 1e-6},
      {"µs", time, 1e-6},
      {"min", time, 60},
      {"h", time, 3600},
      {"m/s", speed, 1},
      {"cm/s", speed, 1e-2},
      {"mm/s", speed, 1e-3},
      {"km/h", speed, 1 / 3.6},
      {"mph", speed, 0.44704},
      {"kn", speed, 1852.0 / 3600},
      {"ft/s", speed, foot},
      {"fpm", speed, foot / 60},
      {"m/s2", acceleration, 1},
      {"cm/s2", acceleration, 1e-2},
      {"mm/s2", acceleration, 1e-3},
      {"ft/s2", acceleration, foot},
      {"Pa", pressure, 1},
      {"mPa", pressure, 1e-3},
      {"hPa", pressure, 1e2},
      {"kPa", pressure, 1e3},
      {"mbar", pressure, 1e2},
      {"bar", pressure, 1e5},
      {"psi", pressure, 6894.757293168},
      {"inH2O", pressure, 9806.65 * inch},
      {"mmH2O", pressure, 9.80665},
      {"kg/m3", density, 1},
      {"g/cm3", density, 1e3},
      {"g/L", density, 1},
      {"m2/s", viscosity, 1},
      {"cm2/s", viscosity, 1e-4},
      {"mm2/s", viscosity, 1e-6},
      {"cSt", viscosity, 1e-6},
      {"J/(kg K)", specific_heat, 1},
      {"J/kg/K", specific_heat, 1},
      {"kJ/(kg K)", specific_heat, 1e3},
      {"kJ/kg/K", specific_heat, 1e3},
      {"1/K", expansion, 1},
      {"m3/s", flow_rate, 1},
      {"m3/min", flow_rate, 1.0 / 60},
      {"m3/h", flow_rate, 1.0 / 3600},
      {"L/s", flow_rate, 1e-3},
      {"L/min", flow_rate, 1e-3 / 60},
      {"cfm", flow_rate, foot * foot * foot / 60},
      {"W", power, 1},
      {"kW", power, 1e3},
      {"BTU/h", power, 0.29307107},
      {"W/m2", heat_flux, 1},
      {"kW/m2", heat_flux, 1e3},
      {"W/(m2 K)", u_value, 1},
      {"W/m2/K", u_value, 1},
      {"W/m2K", u_value, 1},
      {"W/(m K)", conductivity, 1},
      {"W/m/K", conductivity, 1},
      {"W/mK", conductivity, 1},
      {"1/m", per_length, 1},
      {"1/m2", per_area, 1},
      {"N", force, 1},
      {"mN", force, 1e-3},
      {"kN", force, 1e3},
      {"lbf", force, 4.4482216152605},
      {"N m", torque, 1},
      {"N·m", torque, 1},
      {"Nm", torque, 1},
      {"mNm", torque, 1e-3},
      {"kNm", torque, 1e3},
      {"%", none, 1e-2},
      {"K", temperature, 1, absolute_zero},
      {"degC", temperature, 1},
      {"°C", temperature, 1},
      {"degF", temperature, 5.0 / 9, -32 * 5.0 / 9},
      {"°F", temperature, 5.0 / 9, -32 * 5.0 / 9},
      {"deg", angle, pi / 180},
      {"°", angle, pi / 180},
      {"rad", angle, 1},
      {"rpm", rotation_speed, pi / 30},
      {"rad/s", rotation_speed, 1},
  });
}();

constexpr std::array dimension_names{"a plain number",
                                     "a length",
                                     "an area",
                                     "a time",
                                     "a speed",
                                     "an acceleration",
                                     "a pressure",
                                     "a density",
                                     "a kinematic viscosity",
                                     "a specific heat",
                                     "an expansion coefficient",
                                     "a flow rate",
                                     "a power",
                                     "a temperature",
                                     "an angle",
                                     "a rotation speed",
                                     "a heat flux",
                                     "a heat transfer coefficient",
                                     "a reciprocal length",
                                     "a reciprocal area",
                                     "a force",
                                     "a torque",
                                     "a thermal conductivity"};

/// Writes m², m^2 and m2 alike, and so the two letters mu and the two rings that keyboards have.
std::string plain_symbol(std::string text) {
  return replaced(std::move(text),
                  {{"²", "2"}, {"³", "3"}, {"^2", "2"}, {"^3", "3"}, {"\u03bc", "µ"}, {"\u00ba", "°"}});
}

}  // namespace

std::optional<Unit> find_unit(std::string_view symbol, Dimension dimension) {
  const std::string plain = plain_symbol(std::string(symbol));
  for (const Unit& unit : known_units) {
    if (unit.symbol == plain && unit.dimension == dimension) return unit;
  }
  return std::nullopt;
}

std::optional<Unit> find_unit(std::string_view symbol) {
  const auto* const unit = std::ranges::find(known_units, plain_symbol(std::string(symbol)), &Unit::symbol);
  return unit == known_units.end() ? std::nullopt : std::optional(*unit);
}

bool needs_unit(Dimension dimension) {
  return dimension == Dimension::temperature || dimension == Dimension::angle ||
         dimension == Dimension::rotation_speed;
}

std::string describe(Dimension dimension) {
  std::vector<std::string_view> symbols;
  for (const Unit& unit : known_units) {
    if (unit.dimension == dimension) symbols.push_back(unit.symbol);
  }
  const std::string name = dimension_names[static_cast<std::size_t>(dimension)];
  return dimension == Dimension::none ? name : fmt::format("{} ({})", name, fmt::join(symbols, ", "));
}

std::optional<Quantity> split_any_unit(std::string_view text) {
  text = text.substr(0, text.find_last_not_of(" \n") + 1);
  constexpr std::size_t longest_unit = 12;
  for (std::size_t at = text.size() > longest_unit ? text.size() - longest_unit : 1; at < text.size(); ++at) {
    if (std::string_view(" .)0123456789").find(text[at - 1]) == std::string_view::npos) continue;
    // In `0.001/K` the 1 belongs to the number, and the unit is `1/K` all the same.
    if (text[at] >= '0' && text[at] <= '9' && text[at - 1] != ' ') continue;
    if (const std::optional<Unit> unit =
            find_unit((text[at] == '/' ? "1" : "") + std::string(text.substr(at))))
      return Quantity{std::string(text.substr(0, at)), *unit};
  }
  return std::nullopt;
}

Quantity split_unit(std::string_view text, Dimension dimension) {
  text = text.substr(0, text.find_last_not_of(" \n") + 1);
  if (const std::optional<Quantity> quantity = split_any_unit(text)) {
    if (quantity->unit.dimension == dimension) return *quantity;
    throw InputError(fmt::format("'{}' is {}, but this must be {}.", text,
                                 dimension_names[static_cast<std::size_t>(quantity->unit.dimension)],
                                 describe(dimension)));
  }
  if (needs_unit(dimension)) {
    throw InputError(fmt::format("'{}' needs a unit: it is {}.", text, describe(dimension)));
  }
  return {std::string(text), {"", dimension, 1}};
}

}  // namespace lbm
