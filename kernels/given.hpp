#pragma once

#include "kernels/number.hpp"

namespace lbm {

/// Where a value that the case gives stands in a table of them. It may differ from site to site, and in time.
struct Given {
  Index first = 0;
  /// Zero if all sites share one value.
  int per_site = 0;
  /// From the value at the last knot to that at the next; zero if it is steady.
  Index to_later = 0;
  /// Whether it has instead a value for each step up to the next knot.
  bool per_step = false;
};

struct Givens {
  /// Between knots, a formula in both space and time is taken to be linear.
  static constexpr int steps_per_knot = 48;

  const float* table;

  /// In the middle of the `steps` steps that end at step `end`.
  LBM_INLINE float at(const Given& given, int site, Index end, int steps) const {
    const float* const earlier = table + given.first + Index{given.per_site} * site;
    if (given.per_step && end > 0) {
      float sum = 0;
      for (int back = 1; back <= steps; ++back) sum += earlier[(end - back) % steps_per_knot];
      return sum / static_cast<float>(steps);
    }
    if (given.to_later == 0 || end == 0) return *earlier;
    const float since_knot =
        static_cast<float>((end - 1) % steps_per_knot + 1) - 0.5F * static_cast<float>(steps);
    return fma(since_knot / steps_per_knot, earlier[given.to_later] - *earlier, *earlier);
  }
};

}  // namespace lbm
