#pragma once

#include "io/text/quantity.hpp"

namespace lbm {

/// A column of the results, such as `car.force_x`, taken apart.
struct ColumnName {
  explicit ColumnName(const std::string& column);

  std::string owner;
  /// Without the axis of a component, and `mean_` before it.
  std::string quantity;
  bool is_component = false;

  /// Empty for a plain number, and for a scalar, whose unit is the user's.
  std::string unit() const;
  /// That of a value which a case compares it with.
  Dimension dimension() const;
  /// Whether it grows with the thickness of a flat case.
  bool is_extensive() const;
};

}  // namespace lbm
