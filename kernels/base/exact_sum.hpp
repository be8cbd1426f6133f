#pragma once

#include "kernels/base/atomics.hpp"

namespace lbm {

/// A sum in fixed point, so that the order of its terms cannot change it: the same bits come out for any
/// number of threads. It resolves 2^-52, and holds 2^35 terms and totals up to 2^39.
struct ExactSum {
  static constexpr double coarse_scale = 0x1p24;
  static constexpr double fine_scale = 0x1p28;

  // Two's complement.
  Word coarse = 0;
  Word fine = 0;

  /// Terms out of range count as zero. They come only from a flow that has blown up, which is caught apart.
  LBM_INLINE void add(double term) {
    if (!(abs(term) < 0x1p38)) return;
    const double scaled = term * coarse_scale;
    const auto whole = static_cast<std::int64_t>(scaled);
    coarse += static_cast<Word>(whole);
    fine += static_cast<Word>(static_cast<std::int64_t>((scaled - static_cast<double>(whole)) * fine_scale));
  }

  LBM_INLINE static ExactSum of(double term) {
    ExactSum sum;
    sum.add(term);
    return sum;
  }

  LBM_INLINE void add(const ExactSum& other) {
    coarse += other.coarse;
    fine += other.fine;
  }

  LBM_INLINE void add_atomically(const ExactSum& other) {
    atomic_add(coarse, other.coarse);
    atomic_add(fine, other.fine);
  }

  LBM_INLINE double value() const {
    return (static_cast<double>(static_cast<std::int64_t>(coarse)) +
            static_cast<double>(static_cast<std::int64_t>(fine)) / fine_scale) /
           coarse_scale;
  }
};

}  // namespace lbm
