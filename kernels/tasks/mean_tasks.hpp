#pragma once

#include "kernels/clock.hpp"
#include "kernels/tasks/transfer.hpp"

namespace lbm {

/// Adds the present state to the means.
struct Average : CellTask {
  MeanField means;
  const Clock* clock;

  template <class Machine>
  LBM_INLINE void run(Index item, typename Machine::Tally& /*tally*/) const {
    const Cell cell = selection.cell(item);
    if (clock->has_stopped || field.mask.is_solid(field.grid.offset(cell))) return;
    CellMeans kept(means.record(cell));
    kept.add(means.turned(sample_at<Machine>(field, medium, cell), 1), means.share);
    means.restore(cell, kept.record());
  }
};

/// Copies the means' records into the field or out of it.
struct MoveMeans : CellTask {
  static constexpr bool reads_flow = false;

  MeanField means;
  CellMeans::Record* records;
  bool into_field;

  template <class Machine>
  LBM_INLINE void run(Index item, typename Machine::Tally& /*tally*/) const {
    if (into_field) return means.restore(selection.cell(item), records[item]);
    records[item] = means.record(selection.cell(item));
  }
};

}  // namespace lbm
