#pragma once

#include "kernels/exact_sum.hpp"
#include "kernels/tasks/transfer.hpp"

namespace lbm {

/// A cell, or its image beyond a periodic or a slip face, and its share in the value at a point.
struct Neighbour {
  Cell cell;
  double weight;
  /// -1 on each axis on which the image is mirrored.
  Triple<double> signs;
};

/// Gives the flow at points, or its statistics.
struct Interpolate {
  Field field;
  Medium medium;
  MeanField means;
  const Neighbour* neighbours;
  /// Where the neighbours of each point begin, and those of the last one end.
  const Index* starts;
  Index count;
  /// One of these is null.
  Sample* samples;
  Statistics* statistics;

  template <class Machine>
  LBM_INLINE Index items() const {
    return count;
  }

  template <class Machine>
  LBM_INLINE void run(Index item, typename Machine::Tally& /*tally*/) const {
    Statistics sum{};
    for (Index i = starts[item]; i < starts[item + 1]; ++i) {
      const Neighbour& neighbour = neighbours[i];
      const Statistics cell = samples != nullptr
                                  ? Statistics{sample_at<Machine>(field, medium, neighbour.cell)}
                                  : means.statistics(neighbour.cell);
      const double weight = neighbour.weight;
      LBM_UNROLL
      for (int axis = 0; axis < 3; ++axis) {
        sum.mean.velocity[axis] += weight * neighbour.signs[axis] * cell.mean.velocity[axis];
        sum.rms.velocity[axis] += weight * cell.rms.velocity[axis];
      }
      sum.mean.pressure += weight * cell.mean.pressure;
      sum.rms.pressure += weight * cell.rms.pressure;
      sum.mean_speed += weight * cell.mean_speed;
      sum.rms_speed += weight * cell.rms_speed;
      sum.lowest_pressure += weight * cell.lowest_pressure;
      sum.highest_pressure += weight * cell.highest_pressure;
    }
    if (samples != nullptr) samples[item] = sum.mean;
    if (statistics != nullptr) statistics[item] = sum;
  }
};

struct CellSums {
  Triple<ExactSum> velocity;
  ExactSum speed, pressure;
};

/// A task that sums over the selected cells.
struct SummingTask : CellTask {
  /// An item takes so many cells that its sums are worth their atomics. On a GPU, neighbouring items take
  /// neighbouring cells.
  static constexpr Index cells_per_item = 32;

  template <class Machine>
  LBM_INLINE Index items() const {
    return ceil_div(selection.count, cells_per_item);
  }

  template <class Machine, class Visit>
  LBM_INLINE void for_own_cells(Index item, const Visit& visit) const {
    const bool is_alone = Machine::threads_per_row == 1;
    const Index stride = is_alone ? 1 : items<Machine>();
    for (Index n = 0, i = is_alone ? item * cells_per_item : item; n < cells_per_item && i < selection.count;
         ++n, i += stride) {
      visit(selection.cell(i));
    }
  }
};

struct MeasureCells : SummingTask {
  CellSums* sums;

  template <class Machine>
  LBM_INLINE void run(Index item, typename Machine::Tally& tally) const {
    CellSums own;
    for_own_cells<Machine>(item, [&](const Cell& cell) {
      const Sample sample = sample_at<Machine>(field, medium, cell);
      const Triple<double>& u = sample.velocity;
      LBM_UNROLL
      for (int axis = 0; axis < 3; ++axis) own.velocity[axis].add(u[axis]);
      own.speed.add(::sqrt(u[0] * u[0] + u[1] * u[1] + u[2] * u[2]));
      own.pressure.add(sample.pressure);
    });
    LBM_UNROLL
    for (int axis = 0; axis < 3; ++axis) tally.add(sums->velocity[axis], own.velocity[axis]);
    tally.add(sums->speed, own.speed);
    tally.add(sums->pressure, own.pressure);
  }
};

}  // namespace lbm
