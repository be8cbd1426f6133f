#include "io/text/column_name.hpp"

#include <map>

namespace lbm {

ColumnName::ColumnName(const std::string& column) {
  const std::size_t dot = column.find('.');
  owner = column.substr(0, dot == std::string::npos ? 0 : dot);
  quantity = column.substr(dot + 1);
  // The air's `temperature.mean`, `.min` and `.max`.
  if (quantity == "mean" || quantity == "min" || quantity == "max") quantity = owner;
  if (quantity.starts_with("mean_")) quantity.erase(0, 5);
  const std::string stem = quantity.substr(0, quantity.size() - 2);
  is_component = quantity.size() > 2 && quantity[stem.size()] == '_' && quantity.back() >= 'x' &&
                 quantity.back() <= 'z' &&
                 (stem == "velocity" || stem == "force" || stem == "moment" || stem == "cm");
  if (is_component) quantity = stem;
}

std::string ColumnName::unit() const {
  static const std::map<std::string, std::string> units{
      {"time", "s"},         {"kinetic_energy", "m²/s²"}, {"max_speed", "m/s"},
      {"mass", "kg"},        {"velocity", "m/s"},         {"speed", "m/s"},
      {"pressure", "Pa"},    {"pressure_change", "Pa"},   {"force", "N"},
      {"moment", "N m"},     {"flow_rate", "m³/s"},       {"heat_flow", "W"},
      {"temperature", "°C"}, {"draught_rate", "%"},       {"ppd", "%"},
      {"age", "s"},          {"total_pressure", "Pa"},    {"thrust", "N"},
      {"torque", "N m"},     {"shaft_power", "W"},        {"radiation", "W"}};
  const bool is_temperature =
      quantity == "surface_temperature" || quantity == "max_temperature" || quantity == "radiant_temperature";
  const auto found = units.find(quantity.ends_with("_cadr") ? "flow_rate"
                                : is_temperature            ? "temperature"
                                                            : quantity);
  return found == units.end() ? "" : found->second;
}

bool ColumnName::is_extensive() const {
  const std::string own = unit();
  // A user's own column has no owner, whatever it is named.
  if (owner.empty()) return quantity == "mass";
  return own == "N" || own == "N m" || own == "W" || own == "m³/s" || quantity.ends_with("_deposition");
}

Dimension ColumnName::dimension() const {
  const std::optional<Unit> known = find_unit(unit());
  return known ? known->dimension : Dimension::none;
}

}  // namespace lbm
