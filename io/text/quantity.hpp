// The units that a value may carry.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace lbm {

enum class Dimension : std::uint8_t {
  none,
  length,
  area,
  time,
  speed,
  acceleration,
  pressure,
  density,
  viscosity,
  specific_heat,
  expansion,
  flow_rate,
  power,
  temperature,
  angle,
  rotation_speed,
  heat_flux,
  u_value,
  per_length,
  per_area,
  force,
  torque,
  conductivity,
};

inline constexpr double absolute_zero = -273.15;

/// SI value = factor * value + offset, with temperatures in degrees Celsius.
struct Unit {
  std::string_view symbol;
  Dimension dimension;
  double factor;
  double offset = 0;
};

struct Quantity {
  /// A number or a formula.
  std::string value;
  Unit unit;
};

/// Splits "36 km/h". A bare value is SI. Throws an InputError for a unit of another dimension, or for none
/// where one is needed.
Quantity split_unit(std::string_view text, Dimension dimension);

/// Nothing if it ends in no unit.
std::optional<Quantity> split_any_unit(std::string_view text);

std::optional<Unit> find_unit(std::string_view symbol, Dimension dimension);
/// Of any dimension.
std::optional<Unit> find_unit(std::string_view symbol);
inline bool is_unit(std::string_view symbol) { return find_unit(symbol).has_value(); }

/// Whether a bare number would be ambiguous.
bool needs_unit(Dimension dimension);
/// "a length (m, cm, ...)"
std::string describe(Dimension dimension);

}  // namespace lbm
