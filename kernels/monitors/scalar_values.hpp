// The tasks that read the scalars' arrays at chosen cells.
#pragma once

#include "kernels/monitors/probes.hpp"
#include "kernels/monitors/resampling.hpp"

namespace lbm {

/// Some of a ScalarField's arrays, evenly spaced.
struct Arrays {
  float* first;
  Index spacing;
  int count;

  LBM_INLINE float& at(int array, Index offset) const { return first[array * spacing + offset]; }
};

/// Gives one array as a file holds it.
struct ReadValues : ReadingTask {
  static constexpr bool reads_flow = false;

  const float* values;
  double zero;
  /// For the cells outside the box's air.
  float filling;
  float* numbers;

  template <class Machine>
  LBM_INLINE void run(Index item, typename Machine::Tally& /*tally*/) const {
    const Cell cell = home(item);
    numbers[item] = filling;
    if (!is_air(cell)) return;
    double value = resampling.is_on ? 0 : values[field.cells.offset(cell)];
    if (resampling.is_on) {
      stencil(item).for_neighbours(field.cells.grid, [&](const Neighbour& neighbour) {
        value += neighbour.weight * values[field.cells.offset(neighbour.cell)];
      });
    }
    numbers[item] = static_cast<float>(zero + value);
  }
};

/// As Interpolate does for the flow. A point's results stand together.
struct InterpolateValues {
  static constexpr bool reads_flow = false;

  CellMap cells;
  Arrays arrays;
  const PointStencil* stencils;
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
      stencils[item].for_neighbours(cells.grid, [&](const Neighbour& neighbour) {
        sum += neighbour.weight * arrays.at(n, cells.offset(neighbour.cell));
      });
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
  /// Of the flux register; null if they do not count.
  const float *registered_mass, *registered_gain;
  double per_scale;
  ValueSums* sums;

  template <class Machine>
  LBM_INLINE void run(Index item, typename Machine::Tally& tally) const {
    ValueSums own;
    for_own_cells<Machine>(item, [&](Index at) {
      if (field.mask.is_solid(at)) return;
      const double value = per_scale * (double{values[at]} + (remainders != nullptr ? remainders[at] : 0));
      own.value.add(value);
      own.amount.add(value + value * mass_excess[at]);
      if (registered_gain != nullptr)
        own.amount.add(value * registered_mass[at] + per_scale * registered_gain[at]);
      own.take_in(ValueSums::rank_of(values[at]), ValueSums::rank_of(-values[at]));
    });
    tally.add(sums->value, own.value);
    tally.add(sums->amount, own.amount);
    atomic_max(sums->highest_rank, own.highest_rank);
    atomic_max(sums->lowest_rank, own.lowest_rank);
  }
};

/// Sums what the coming ApplyChange will let decay.
struct MeasureDecay : SummingTask {
  static constexpr bool reads_flow = false;

  const float *values, *mass_excess;
  /// The share that decays, over the scalar's scale.
  double share;
  ExactSum* sum;

  template <class Machine>
  LBM_INLINE void run(Index item, typename Machine::Tally& tally) const {
    ExactSum gain;
    for_own_cells<Machine>(item, [&](Index at) {
      if (!field.mask.is_solid(at)) gain.add(-share * values[at] * (1 + mass_excess[at]));
    });
    tally.add(*sum, gain);
  }
};

}  // namespace lbm
