// The tasks that read and write the scalars' arrays at chosen cells.
#pragma once

#include "kernels/scalars/scalar_field.hpp"
#include "kernels/tasks/probe_tasks.hpp"

namespace lbm {

/// Some of a ScalarField's arrays, evenly spaced.
struct Arrays {
  float* first;
  Index spacing;
  int count;

  LBM_INLINE float& at(int array, Index offset) const { return first[array * spacing + offset]; }
};

/// Copies each selected cell's values into the arrays or out of them.
struct MoveValues : CellTask {
  static constexpr bool reads_flow = false;

  Arrays arrays;
  float* records;
  bool into_arrays;

  template <class Machine>
  LBM_INLINE void run(Index item, typename Machine::Tally& /*tally*/) const {
    const Index at = offset(item);
    for (int n = 0; n < arrays.count; ++n) {
      float& record = records[item * arrays.count + n];
      if (into_arrays) arrays.at(n, at) = record;
      if (!into_arrays) record = arrays.at(n, at);
    }
  }
};

/// Gives one array as a file holds it.
struct ReadValues : CellTask {
  static constexpr bool reads_flow = false;

  Box box;
  const float* values;
  double zero;
  /// For the cells outside the box's air.
  float filling;
  float* numbers;

  template <class Machine>
  LBM_INLINE void run(Index item, typename Machine::Tally& /*tally*/) const {
    const bool is_air = box.holds(selection.cell(item)) && !field.mask.is_solid(offset(item));
    numbers[item] = is_air ? static_cast<float>(zero + values[offset(item)]) : filling;
  }
};

/// As Interpolate does for the flow. A point's results stand together.
struct InterpolateValues {
  static constexpr bool reads_flow = false;

  Grid grid;
  Arrays arrays;
  const Neighbour* neighbours;
  const Index* starts;
  Index count;
  double* results;

  template <class Machine>
  LBM_INLINE Index items() const {
    return count;
  }

  template <class Machine>
  LBM_INLINE void run(Index item, typename Machine::Tally& /*tally*/) const {
    for (int n = 0; n < arrays.count; ++n) {
      double sum = 0;
      for (Index i = starts[item]; i < starts[item + 1]; ++i)
        sum += neighbours[i].weight * arrays.at(n, grid.offset(neighbours[i].cell));
      results[item * arrays.count + n] = sum;
    }
  }
};

/// Over the air among some cells, in the scalar's scale.
struct ValueSums {
  ExactSum value;
  /// With each cell's mass.
  ExactSum amount;
  /// Of the greatest value and of the least one's negative.
  Word highest_rank = 0, lowest_rank = 0;

  LBM_INLINE void take_in(Word high, Word low) {
    highest_rank = high > highest_rank ? high : highest_rank;
    lowest_rank = low > lowest_rank ? low : lowest_rank;
  }

  /// Numbers above zero that sort as floats do.
  LBM_INLINE static Word rank_of(float value) {
    const auto bits = same_bits<std::uint32_t>(value);
    return (bits >> 31U) != 0 ? ~bits : bits | 1U << 31U;
  }
  LBM_INLINE static float of_rank(Word rank) {
    const auto bits = static_cast<std::uint32_t>(rank);
    return same_bits<float>((bits >> 31U) != 0 ? bits & ~(1U << 31U) : ~bits);
  }
};

struct MeasureValues : SummingTask {
  static constexpr bool reads_flow = false;

  const float *values, *remainders, *mass_excess;
  double per_scale;
  ValueSums* sums;

  template <class Machine>
  LBM_INLINE void run(Index item, typename Machine::Tally& tally) const {
    ValueSums own;
    for_own_cells<Machine>(item, [&](const Cell& cell) {
      const Index at = field.grid.offset(cell);
      if (field.mask.is_solid(at)) return;
      const double value = per_scale * (double{values[at]} + (remainders != nullptr ? remainders[at] : 0));
      own.value.add(value);
      own.amount.add(value + value * mass_excess[at]);
      own.take_in(ValueSums::rank_of(values[at]), ValueSums::rank_of(-values[at]));
    });
    tally.add(sums->value, own.value);
    tally.add(sums->amount, own.amount);
    atomic_max(sums->highest_rank, own.highest_rank);
    atomic_max(sums->lowest_rank, own.lowest_rank);
  }
};

}  // namespace lbm
