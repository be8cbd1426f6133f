#pragma once

#include "kernels/base/exact_sum.hpp"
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
  constexpr std::size_t worth_threads = 32768;
  double unit = 0;
#pragma omp parallel for reduction(max : unit) if (values.size() > worth_threads)
  for (const double value : values) unit = std::max(unit, std::abs(value));
  unit = ranks.greatest(unit);
  if (unit == 0) return {};
  std::array<ExactSum, 2> sums;
#pragma omp parallel if (values.size() > worth_threads)
  {
    std::array<ExactSum, 2> own;
#pragma omp for
    for (const double value : values) {
      own[0].add(value / unit);
      own[1].add(std::abs(value / unit));
    }
    for (const std::size_t n : {0, 1}) sums[n].add_atomically(own[n]);
  }
  sums = ranks.sum(sums);
  return {sums[0].value() * unit, sums[1].value() * unit};
}

}  // namespace lbm
