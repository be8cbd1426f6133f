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
  Box box;
  Clock* clock;
  FieldTotals* totals;

  template <class Machine>
  LBM_INLINE Index items() const {
    return ceil_div(box.rows().count(), rows_per_item) * Machine::threads_per_row;
  }

  template <class Machine>
  LBM_INLINE void run(Index item, typename Machine::Tally& tally) const {
    using Pack = typename Machine::Pack;
    constexpr int width = lane_count<Pack>;
    constexpr int team = Machine::threads_per_row;
    const typename Machine::View view(field);
    const Rows rows = box.rows();
    const Index first_row = item / team * rows_per_item;

    ExactSum density_excess;
    ExactSum speed_squared;
    double largest = 0;
    Cell start = rows.start(first_row);
    for (Index row = first_row; row < lesser(first_row + rows_per_item, rows.count()); ++row) {
      for (int x = static_cast<int>(item % team) * width; x < box.end[0]; x += team * width) {
        const Index at = field.grid.offset(start) + x;
        const std::uint32_t left_out = field.mask.solid(at) | lanes_outside<width>(x);
        const Cumulants<Pack> state = view.template load<Pack>(at);
        clock->report_faults(at, has_blown_up(state) & ~left_out);
        const Triple<Pack> u = air_velocity(state, medium.local<Pack>(at));
        const Pack squares = zero_where(left_out, fma(u[0], u[0], fma(u[1], u[1], u[2] * u[2])));
        const Pack excess = zero_where(left_out, state.density_excess());
        for (int l = 0; l < width; ++l) {
          const double square = lane(squares, l);
          density_excess.add(lane(excess, l));
          speed_squared.add(square);
          largest = square > largest ? square : largest;
        }
      }
      if (++start[1] == rows.y_end) start = {0, rows.y_begin, start[2] + 1};
    }
    tally.add(totals->density_excess, density_excess);
    tally.add(totals->speed_squared, speed_squared);
    atomic_max(totals->largest_speed_squared, same_bits<Word>(largest));
  }

 private:
  template <int Width>
  LBM_INLINE std::uint32_t lanes_outside(int x) const {
    const auto lanes_below = [x](int end) { return end > x ? (1U << lesser(end - x, Width)) - 1 : 0U; };
    return lanes_below(box.begin[0]) | ~lanes_below(box.end[0]);
  }
};

}  // namespace lbm
