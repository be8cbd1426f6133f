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
  /// If asked for: the sixth and the eighth power of the speed, in tenths of a cell per step.
  ExactSum sixth_powers, eighth_powers;
  /// The bits of doubles: for numbers that are not negative they sort like the numbers.
  Word largest_speed_squared = 0, largest_density_excess = 0;
  /// Of the cells that are no boundary cells.
  Word largest_open_density_excess = 0;

  static constexpr double speed_unit = 0.1;
};

struct MeasureField {
  Field field;
  Medium medium;
  Box box;
  Clock* clock;
  FieldTotals* totals;
  bool takes_powers;

  /// Each item ends in atomics on the same few words, so it should be worth them.
  LBM_INLINE Index stretches_per_item() const { return field.cells.is_dense() ? 8 : 32; }

  template <class Machine>
  LBM_INLINE Index items() const {
    return ceil_div(field.cells.stretch_count(), stretches_per_item()) * Machine::threads_per_row;
  }

  template <class Machine>
  LBM_INLINE void run(Index item, typename Machine::Tally& tally) const {
    using Pack = typename Machine::Pack;
    constexpr int width = lane_count<Pack>;
    constexpr int team = Machine::threads_per_row;
    const typename Machine::View view(field);
    const Index first = item / team * stretches_per_item();

    ExactSum density_excess;
    ExactSum speed_squared;
    ExactSum sixth_powers;
    ExactSum eighth_powers;
    double largest = 0;
    double densest = 0;
    double densest_open = 0;
    for (Index number = first; number < lesser(first + stretches_per_item(), field.cells.stretch_count());
         ++number) {
      const Stretch stretch = field.cells.stretch(number);
      if (!box.rows().holds(stretch.start)) continue;
      for (int x = stretch.start[0] + static_cast<int>(item % team) * width; x < stretch.end;
           x += team * width) {
        const Index at = stretch.row + x;
        const std::uint32_t left_out = field.mask.solid(at) | lanes_outside<width>(x);
        const std::uint32_t bounded = field.mask.groups[group_of(at)].boundary >> place_in_group(at);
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
          if ((bounded >> l & 1U) == 0) densest_open = greater(densest_open, double{abs(lane(excess, l))});
          if (!takes_powers) continue;
          const double scaled = square * (1 / (FieldTotals::speed_unit * FieldTotals::speed_unit));
          sixth_powers.add(scaled * scaled * scaled);
          eighth_powers.add(scaled * scaled * scaled * scaled);
        }
      }
    }
    tally.add(totals->density_excess, density_excess);
    tally.add(totals->speed_squared, speed_squared);
    tally.add(totals->sixth_powers, sixth_powers);
    tally.add(totals->eighth_powers, eighth_powers);
    atomic_max(totals->largest_open_density_excess, same_bits<Word>(densest_open));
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
