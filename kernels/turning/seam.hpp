// The two grids overlap, and each counts the air on its own side of a seam. Interpolation does not conserve:
// what one grid loses through the seam is not quite what the other gains. These tasks keep account of the
// difference, and make up for it.
#pragma once

#include "kernels/base/exact_sum.hpp"
#include "kernels/turning/donors.hpp"

namespace lbm {

/// Arrays of these and of accounts have the mass first, and then each scalar over its scale.
struct SeamSums {
  /// Of a grid's own air, through the seam.
  ExactSum gain;
  /// The values in its fringe; and a scalar's ranges round its own cells at the seam.
  ExactSum value, range;
};

struct SeamAccount {
  /// What both grids have gained in all, and a slow integral of that.
  double surplus = 0, integral = 0;
  /// Added to the fringes' density. For a scalar, see RefundScalar.
  double shift = 0;
  /// Over the fringes. It stands in where there is no air to interpolate.
  double mean = 0;
};

struct SeamCell {
  Index offset;
  /// Its open links through the seam.
  Directions crossing;
  /// One if those lead into the grid's own air, and minus one if out of it.
  int sign;
};

/// Sums the mass that the coming sweep moves through the seam.
struct MeasureSeam {
  Field field;
  Medium medium;
  const SeamCell* cells;
  Index count;
  SeamSums* sums;

  template <class Machine>
  LBM_INLINE Index items() const {
    return ceil_div<Index>(count, lane_count<typename Machine::Pack>);
  }

  template <class Machine>
  LBM_INLINE void run(Index batch, typename Machine::Tally& tally) const {
    using Pack = typename Machine::Pack;
    constexpr int width = lane_count<Pack>;
    Scattered<Pack> offsets;
    for (int l = 0; l < width; ++l) offsets[l] = cells[lesser(batch * width + l, count - 1)].offset;
    const Populations<Pack> sent = to_populations(
        collide(typename Machine::View(field).template load<Pack>(offsets), medium.local<Pack>(offsets)));
    ExactSum gain;
    for (int l = 0; l < width && batch * width + l < count; ++l) {
      const SeamCell cell = cells[batch * width + l];
      typename Machine::Real mass = 0;
      LBM_UNROLL
      for (int i = 0; i < direction_count; ++i) mass += contains(cell.crossing, i) ? lane(sent[i], l) : 0;
      gain.add(cell.sign * double{mass});
    }
    tally.add(sums->gain, gain);
  }
};

/// Sums a scalar in the cells beyond the seam. What they hold before it moves, less what they hold after
/// that, has gone through.
struct MeasureBeyondSeam {
  static constexpr bool reads_flow = false;

  ScalarField scalars;
  const Index* offsets;
  Index count;
  int scalar;
  /// Whether Advect has set its change.
  bool has_moved;
  double per_scale;
  SeamSums* sums;

  template <class Machine>
  LBM_INLINE Index items() const {
    return count;
  }

  template <class Machine>
  LBM_INLINE void run(Index item, typename Machine::Tally& tally) const {
    const auto at = [&](int array) { return double{scalars.array(array)[offsets[item]]}; };
    const double value =
        at(scalars.value(scalar)) + at(scalars.remainder(scalar)) + (has_moved ? at(ScalarField::change) : 0);
    tally.add(sums[1 + scalar].gain, ExactSum::of((has_moved ? -per_scale : per_scale) * value *
                                                  (1 + at(ScalarField::mass_excess))));
  }
};

/// Follows Advect. Each of a grid's own cells at the seam moves by the account's shift of the way to its
/// highest neighbour, or below zero to its lowest. So the scalar keeps its bounds.
struct RefundScalar {
  static constexpr bool reads_flow = false;

  ScalarField scalars;
  const SeamCell* cells;
  Index count;
  int scalar;
  double per_scale;
  const SeamAccount* accounts;
  SeamSums* sums;

  template <class Machine>
  LBM_INLINE Index items() const {
    return count;
  }

  template <class Machine>
  LBM_INLINE void run(Index item, typename Machine::Tally& tally) const {
    if (cells[item].sign > 0) return;
    const Index at = cells[item].offset;
    const Cell cell = scalars.cells.cell_at(at);
    Stencil<float> round(scalars, {cell, cell[0] + 1, at - cell[0]});
    round.move_to(cell[0]);
    const float* const values = scalars.array(scalars.value(scalar));
    float& change = scalars.array(ScalarField::change)[at];
    float lowest = change;
    float highest = change;
    LBM_UNROLL
    for (int face = 0; face < face_count; ++face) {
      const int axis = face_axis(face);
      const float rise =
          round.if_open(axis, face_sign(face), round.at(values, axis, face_sign(face)) - values[at]);
      lowest = lesser(lowest, rise);
      highest = greater(highest, rise);
    }
    const auto shift = static_cast<float>(accounts[1 + scalar].shift);
    const float more = shift * (shift > 0 ? highest - change : change - lowest);
    change += more;
    tally.add(sums[1 + scalar].gain,
              ExactSum::of(per_scale * more * (1 + scalars.array(ScalarField::mass_excess)[at])));
    tally.add(sums[1 + scalar].range, ExactSum::of(per_scale * (highest - lowest)));
  }
};

/// Ends a step: books both grids' sums, and sets the shifts for the next.
struct BookSeam {
  static constexpr bool reads_flow = false;

  /// The resting grid's, which stops when the turning one does.
  Clock* clock;
  const Clock* turning_clock;
  SeamSums *resting, *turning;
  SeamAccount* accounts;
  int count;
  double fringe_cells;

  template <class Machine>
  LBM_INLINE Index items() const {
    return count;
  }

  /// A shift of the density brings about a third of itself for each cell and step. So a surplus is gone in
  /// some 30 steps, long after the shift has crossed the overlap. That of a scalar falls by half in each of
  /// its steps.
  template <class Machine>
  LBM_INLINE void run(Index item, typename Machine::Tally& /*tally*/) const {
    constexpr double density_gain = 0.1;
    constexpr double slow_gain = 0.005;
    if (item == 0 && turning_clock->has_stopped) clock->report_faults(0, 1);
    const auto total = [&](ExactSum SeamSums::*member) {
      return (resting[item].*member).value() + (turning[item].*member).value();
    };
    SeamAccount& account = accounts[item];
    account.surplus += total(&SeamSums::gain);
    account.mean = total(&SeamSums::value) / fringe_cells;
    if (item == 0) {
      account.integral += slow_gain * account.surplus;
      account.shift = -density_gain * (account.surplus + account.integral) / fringe_cells;
    } else {
      const double range = total(&SeamSums::range);
      account.shift = range > 0 ? greater(-1.0, lesser(1.0, -account.surplus / range)) : 0;
    }
    resting[item] = {};
    turning[item] = {};
  }
};

}  // namespace lbm
