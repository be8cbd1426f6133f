#pragma once

#include "kernels/exact_sum.hpp"
#include "solver/ranks/ranks.hpp"

namespace lbm {

struct Totals {
  double net = 0;
  /// Of the sizes.
  double gross = 0;
};

/// Collective. The sums of finite values of any size, with the same bits however they are shared among the
/// ranks.
inline Totals exact_totals(const std::vector<double>& values, const Ranks& ranks) {
  double unit = 0;
  for (const double value : values) unit = std::max(unit, std::abs(value));
  unit = ranks.greatest(unit);
  if (unit == 0) return {};
  std::array<ExactSum, 2> sums;
  for (const double value : values) {
    sums[0].add(value / unit);
    sums[1].add(std::abs(value / unit));
  }
  sums = ranks.sum(sums);
  return {sums[0].value() * unit, sums[1].value() * unit};
}

}  // namespace lbm
