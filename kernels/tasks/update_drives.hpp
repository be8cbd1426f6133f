#pragma once

#include "kernels/clock.hpp"
#include "kernels/cut_links.hpp"

namespace lbm {

/// What boundaries that vary in time do in each of the coming steps. A row holds the mass that all of them
/// bring, and then for each of them three factors and its total.
struct Signals {
  static constexpr Index rows = 512;
  static constexpr int inflow = 0;
  static constexpr int total = 3;
  LBM_INLINE static constexpr int column_of(int drive) { return 1 + 4 * drive; }

  /// Null if there are none.
  const double* table;
  int width;

  LBM_INLINE double at(Index step, int column) const { return table[step % rows * width + column]; }
};

/// Sets the drives of one such boundary's links: the first of its terms, plus the others times their factors.
struct UpdateDrives {
  static constexpr bool reads_flow = false;

  CutLink* all_links;
  const Index* links;
  Index count;
  const float* terms;
  int term_count;
  Signals signals;
  int column;
  const Clock* clock;

  template <class Machine>
  LBM_INLINE Index items() const {
    return count;
  }

  template <class Machine>
  LBM_INLINE void run(Index item, typename Machine::Tally& /*tally*/) const {
    float drive = terms[item];
    for (int n = 1; n < term_count; ++n) {
      drive =
          fma(static_cast<float>(signals.at(clock->step, column + n - 1)), terms[n * count + item], drive);
    }
    all_links[links[item]].drive = drive;
  }
};

}  // namespace lbm
