#pragma once

#include "io/results/table.hpp"

namespace lbm {

/// What came, went and stayed of one quantity, for each second of a stretch of time.
struct Balance {
  std::string name, unit;
  double from = 0;
  /// Net, into the air and the solids, for each boundary, zone and part.
  Row by_name;
  /// The sums of those that bring, and of those that take.
  double in = 0, out = 0;
  std::optional<double> stored;
  /// What is unaccounted for, as a share of the largest of these.
  double imbalance = 0;
};

}  // namespace lbm
