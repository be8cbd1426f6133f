// How pages name a column, and round its value.
#pragma once

#include "io/report/user_units.hpp"

namespace lbm {

/// Without its owner, as in "drag coefficient".
std::string quantity_in_words(const std::string& column);

/// With the digits that its error supports, and no unit. Both numbers are SI.
std::string figure_html(const ColumnName& name, const ShownUnit& unit, double value,
                        std::optional<double> error, double ambient_pressure);

}  // namespace lbm
