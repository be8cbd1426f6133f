#pragma once

#include "kernels/base/clock.hpp"
#include "kernels/base/exact_sum.hpp"
#include "kernels/flow/medium.hpp"
#include "kernels/grid/field.hpp"

namespace lbm {

/// Over the air cells.
struct FieldTotals {
  ExactSum density_excess;
  ExactSum speed_squared;
  /// The bits of doubles: for numbers that are not negative they sort like the numbers.
  Word largest_speed_squared = 0, largest_density_excess = 0;
};

struct MeasureField {
  /// Each item ends in atomics on the same few words, so it should be worth them.
  static constexpr Index stretches_per_item = 8;

  Field field;
  Medium medium;
  Box box;
  Clock* clock;
  FieldTotals* totals;

  template <class Machine>
  LBM_INLINE Index items() const {
    return ceil_div(field.cells.stretch_count(), stretches_per_item) * Machine::threads_per_row;
  }

  template <class Machine>
  LBM_INLINE void run(Index item, typename Machine::Tally& tally) const {
    using Pack = typename Machine::Pack;
    constexpr int width = lane_count<Pack>;
    constexpr int team = Machine::threads_per_row;
    const typename Machine::View view(field);
    const Index first = item / team * stretches_per_item;

    ExactSum density_excess;
    ExactSum speed_squared;
    double largest = 0;
    double densest = 0;
    for (Index number = first; number < lesser(first + stretches_per_item, field.cells.stretch_count());
         ++number) {
      const Stretch stretch = field.cells.stretch(number);
      if (!box.rows().holds(stretch.start)) continue;
      for (int x = stretch.start[0] + static_cast<int>(item % team) * width; x < stretch.end;
           x += team * width) {
        const Index at = stretch.row + x;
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
          densest = greater(densest, double{abs(lane(excess, l))});
        }
      }
    }
    tally.add(totals->density_excess, density_excess);
    tally.add(totals->speed_squared, speed_squared);
    atomic_max(totals->largest_speed_squared, same_bits<Word>(largest));
    atomic_max(totals->largest_density_excess, same_bits<Word>(densest));
  }

 private:
  template <int Width>
  LBM_INLINE std::uint32_t lanes_outside(int x) const {
    const auto lanes_below = [x](int end) { return end > x ? (1U << lesser(end - x, Width)) - 1 : 0U; };
    return lanes_below(box.begin[0]) | ~lanes_below(box.end[0]);
  }
};

}  // namespace lbm
