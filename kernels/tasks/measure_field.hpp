#pragma once

#include "kernels/clock.hpp"
#include "kernels/exact_sum.hpp"
#include "kernels/field.hpp"
#include "kernels/medium.hpp"

namespace lbm {

/// Over the air cells.
struct FieldTotals {
  ExactSum density_excess;
  ExactSum speed_squared;
  /// The bits of a double: for numbers that are not negative they sort like the numbers.
  Word largest_speed_squared = 0;
};

struct MeasureField {
  /// Each item ends in atomics on the same few words, so it should be worth them.
  static constexpr Index rows_per_item = 8;

  Field field;
  Medium medium;
  Clock* clock;
  FieldTotals* totals;

  template <class Machine>
  LBM_INLINE Index items() const {
    return ceil_div(field.grid.rows().count(), rows_per_item) * Machine::threads_per_row;
  }

  template <class Machine>
  LBM_INLINE void run(Index item, typename Machine::Tally& tally) const {
    using Pack = typename Machine::Pack;
    constexpr int width = lane_count<Pack>;
    constexpr int team = Machine::threads_per_row;
    const typename Machine::View view(field);
    const Index begin = item / team * rows_per_item * field.grid.pitch();
    const Index end = lesser(begin + rows_per_item * field.grid.pitch(), field.grid.padded_count());

    ExactSum density_excess;
    ExactSum speed_squared;
    double largest = 0;
    // The rows' padding is solid, and so adds nothing.
    for (Index at = begin + item % team * width; at < end; at += team * width) {
      const Cumulants<Pack> state = view.template load<Pack>(at);
      clock->report_faults(at, has_blown_up(state));
      const Triple<Pack> u = air_velocity(state, medium.local<Pack>(at));
      const Pack squares = zero_where(field.mask.solid(at), fma(u[0], u[0], fma(u[1], u[1], u[2] * u[2])));
      for (int l = 0; l < width; ++l) {
        const double square = lane(squares, l);
        density_excess.add(lane(state.density_excess(), l));
        speed_squared.add(square);
        largest = square > largest ? square : largest;
      }
    }
    tally.add(totals->density_excess, density_excess);
    tally.add(totals->speed_squared, speed_squared);
    atomic_max(totals->largest_speed_squared, same_bits<Word>(largest));
  }
};

}  // namespace lbm
