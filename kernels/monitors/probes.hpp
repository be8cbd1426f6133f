#pragma once

#include "kernels/base/exact_sum.hpp"
#include "kernels/flow/transfer.hpp"
#include "kernels/grid/point_stencil.hpp"
#include "kernels/monitors/means.hpp"

namespace lbm {

/// Gives the flow at points, or its statistics.
struct Interpolate {
  Field field;
  Medium medium;
  MeanField means;
  const PointStencil* stencils;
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
    stencils[item].for_neighbours(field.cells.grid, [&](const Neighbour& neighbour) {
      const Index at = field.cells.offset(neighbour.cell);
      const Statistics cell =
          samples != nullptr ? Statistics{sample_at<Machine>(field, medium, at)} : means.statistics(at);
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
    });
    if (samples != nullptr) samples[item] = sum.mean;
    if (statistics != nullptr) statistics[item] = sum;
  }
};

struct CellSums {
  Triple<ExactSum> velocity;
  ExactSum speed, pressure;
  /// Of the speed.
  ExactSum squares;
  ExactSum flow;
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
      if (const Cell cell = selection.cell(i); selection.means(cell)) visit(field.cells.offset(cell));
    }
  }
};

struct MeasureCells : SummingTask {
  CellSums* sums;
  /// Whether the momentum stands for the velocity, which makes up for the lattice's compressibility.
  bool is_of_momentum;

  template <class Machine>
  LBM_INLINE void run(Index item, typename Machine::Tally& tally) const {
    CellSums own;
    for_own_cells<Machine>(item, [&](Index at) {
      const Sample sample = sample_at<Machine>(field, medium, at);
      const Triple<double> u = scaled(sample, is_of_momentum ? 1 + 3 * sample.pressure : 1).velocity;
      LBM_UNROLL
      for (int axis = 0; axis < 3; ++axis) own.velocity[axis].add(u[axis]);
      const double square = u[0] * u[0] + u[1] * u[1] + u[2] * u[2];
      own.speed.add(::sqrt(square));
      own.squares.add(square);
      own.pressure.add(sample.pressure);
    });
    LBM_UNROLL
    for (int axis = 0; axis < 3; ++axis) tally.add(sums->velocity[axis], own.velocity[axis]);
    tally.add(sums->speed, own.speed);
    tally.add(sums->squares, own.squares);
    tally.add(sums->pressure, own.pressure);
  }
};

/// A cell's velocity times each of these goes to one component of the sum of velocities, and its momentum
/// times the last to the flow.
struct WeightedCell {
  Index offset;
  std::array<Triple<float>, 4> weights;
};

struct MeasureWeightedCells {
  Field field;
  Medium medium;
  const WeightedCell* cells;
  Index count;
  CellSums* sums;

  template <class Machine>
  LBM_INLINE Index items() const {
    return count;
  }

  template <class Machine>
  LBM_INLINE void run(Index item, typename Machine::Tally& tally) const {
    const WeightedCell cell = cells[item];
    const auto state = typename Machine::View(field).load(cell.offset);
    const auto u = air_velocity(state, medium.local<typename Machine::Real>(cell.offset));
    LBM_UNROLL
    for (int axis = 0; axis < 3; ++axis)
      tally.add(sums->velocity[axis], ExactSum::of(inner_product(cell.weights[axis], u)));
    tally.add(sums->flow, ExactSum::of((1 + state.density_excess()) * inner_product(cell.weights[3], u)));
  }
};

}  // namespace lbm
