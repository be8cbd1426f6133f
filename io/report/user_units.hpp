// Pages show quantities in the units of their case. Result files stay SI.
#pragma once

#include <map>

#include "io/case/document.hpp"
#include "io/text/column_name.hpp"

namespace lbm {

struct ShownUnit {
  /// As it is printed: "m³/h". Empty for a plain number.
  std::string symbol;
  /// As in Unit.
  double factor = 1, offset = 0;

  double value(double si) const { return (si - offset) / factor; }
  /// For an error bar.
  double difference(double si) const { return si / factor; }
  /// "speed (km/h)"
  std::string label(const std::string& quantity) const;
  /// "100 km/h", with up to so many digits.
  std::string text(double si, int digits = 6) const;
};

/// For each kind of quantity, the unit in which a case gives most of its values. A bare number is SI. Zeros
/// and defaults do not count, and of times only those under `time`.
class UserUnits {
 public:
  /// All SI.
  UserUnits() = default;
  explicit UserUnits(const Node& saved_case);

  /// In place of an SI unit, such as "m/s" or "°C". Any other stays.
  ShownUnit instead_of(const std::string& si_symbol) const;
  ShownUnit of(const ColumnName& name) const { return instead_of(name.unit()); }

 private:
  std::map<Dimension, Unit> chosen_;
};

}  // namespace lbm
