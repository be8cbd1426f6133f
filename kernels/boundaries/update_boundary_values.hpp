#pragma once

#include "kernels/base/time_table.hpp"
#include "kernels/boundaries/cut_links.hpp"

namespace lbm {

/// Sets the wall terms of a boundary that varies in time, for the coming step: the first of its terms, plus
/// the others times their factors. One that has no terms takes them from the first entry, link by link.
struct UpdateBoundaryValues {
  static constexpr bool reads_flow = false;

  CutLink* all_links;
  const Index* links;
  Index count;
  const float* terms;
  Index term_stride;
  int term_count;
  Triple<TimeTableEntry> entries;
  TimeTableView time_table;
  const Clock* clock;

  template <class Machine>
  LBM_INLINE Index items() const {
    return count;
  }

  template <class Machine>
  LBM_INLINE void run(Index item, typename Machine::Tally& /*tally*/) const {
    float wall_term = term_count == 0 ? time_table.at(entries[0], item, *clock, clock->step) : terms[item];
    LBM_UNROLL
    for (int n = 0; n < 3; ++n) {
      if (n + 1 < term_count)
        wall_term = fma(time_table.at(entries[n], 0, *clock, clock->step),
                        terms[(n + 1) * term_stride + item], wall_term);
    }
    all_links[links[item]].wall_term = wall_term;
  }
};

}  // namespace lbm
