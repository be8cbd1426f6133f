#pragma once

#include "kernels/base/clock.hpp"
#include "kernels/flow/transfer.hpp"
#include "kernels/monitors/means.hpp"

namespace lbm {

/// Adds the present state to the means.
struct Average {
  Field field;
  Medium medium;
  MeanField means;
  const Clock* clock;

  template <class Machine>
  LBM_INLINE Index items() const {
    return field.cells.size();
  }

  template <class Machine>
  LBM_INLINE void run(Index at, typename Machine::Tally& /*tally*/) const {
    if (clock->has_stopped || field.mask.is_solid(at)) return;
    CellMeans kept(means.record(at));
    kept.add(scaled(means.turned(sample_at<Machine>(field, medium, at), 1), 1 / means.stretch), means.stretch,
             means.stretch * means.share);
    means.restore(at, kept.record());
  }
};

}  // namespace lbm
