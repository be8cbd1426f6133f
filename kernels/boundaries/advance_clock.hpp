#pragma once

#include "kernels/boundaries/update_boundary_values.hpp"

namespace lbm {

/// The outlets of all levels. The finest level that has one controls them all, at its own rate, as the
/// control cannot bear a longer lag. The coarser ones measure theirs before it takes its steps.
struct OutletControl {
  Outlet* outlets;
  int count;
  /// By level, and then by outlet.
  OutletSums* sums;
  int level;
  /// The side of a cell over that of the next coarser level's.
  double area_ratio;
  TimeTableView time_table;
  /// The mass that each inlet brings which varies in time.
  const TimeTableEntry* varying_inflows;
  int varying_count;
  /// The mass that the steady inlets bring in a step at full speed, and the air, on the coarsest level's
  /// scale.
  double inflow, air_cells;
  /// That of the plane wave: the outlets' own. If the air is wider, it is the geometric mean of the two,
  /// which about damps its Helmholtz tone critically.
  double area;
  /// So long, all sound comes from the inlets' ramp, and none of it counts as steady.
  double echo_steps;

  /// Outflow beyond the inflow is sound. The outlets answer it with the pressure of a plane wave, so that it
  /// leaves without an echo. Far more slowly than sound crosses the domain, each outlet's mean pressure is
  /// pulled back to its set value.
  LBM_INLINE void update(const Clock& clock) const {
    const double pull = (clock.elapsed() < echo_steps ? 0 : 0.25) / static_cast<double>(1 << level);
    const double outflow = total(0, count, &OutletSums::flow);
    double all_inflow = inflow;
    for (int i = 0; i < varying_count; ++i)
      all_inflow += time_table.at(varying_inflows[i], 0, clock, clock.step);
    all_inflow *= clock.drive();
    for (int i = 0; i < count; ++i) {
      Outlet& outlet = outlets[i];
      const double flow = total(i, i + 1, &OutletSums::flow);
      const double error = total(i, i + 1, &OutletSums::density) / outlet.cell_count - outlet.set_density -
                           outlet.orifice_loss;
      // The flow answers the loss at once, so that follows it with a lag.
      outlet.orifice_loss += (outlet.orifice * flow * abs(flow) - outlet.orifice_loss) /
                             (4 + 2 * outlet.orifice * abs(flow) * outlet.area);
      outlet.steady_speed += pull * area / air_cells * sound_speed * error;
      if (outlet.signal.kind != TimeTableEntry::Kind::steady)
        outlet.set_density =
            clock.stretch * clock.stretch * time_table.at(outlet.signal, 0, clock, clock.step);
      const double sound = (outflow - all_inflow) / area - outlet.steady_speed;
      outlet.density = outlet.set_density + outlet.orifice_loss + sound / sound_speed;
      outlet.entry_speed = lesser(0.0, flow / outlet.area);
    }
  }

 private:
  /// Over some of the outlets, on all levels.
  LBM_INLINE double total(int first, int end, ExactSum OutletSums::*member) const {
    double all = 0;
    for (int on = level; on >= 0; --on) {
      ExactSum sum;
      for (int i = first; i < end; ++i) sum.add(sums[on * count + i].*member);
      all = sum.value() + area_ratio * all;
    }
    return all;
  }
};

/// Ends a level's step: counts it, and sets the ramp and the outlets' densities for the next.
struct AdvanceClock {
  static constexpr bool reads_flow = false;

  /// One for each level. A fault stops them all.
  Clock* clocks;
  int level, level_count;
  double ramp_steps;
  OutletControl control;
  MassDefects mass_defects;

  LBM_INLINE OutletSums* outlet_sums() const { return control.sums + level * control.count; }

  template <class Machine>
  LBM_INLINE Index items() const {
    return 1;
  }

  template <class Machine>
  LBM_INLINE void run(Index /*item*/, typename Machine::Tally& /*tally*/) const {
    Clock& clock = clocks[level];
    for (int other = 0; other < level_count && clock.fault_mark != 0; ++other)
      clocks[other].has_stopped = true;
    if (clock.has_stopped) return;
    if (level == control.level) control.update(clock);
    for (int i = 0; i < control.count; ++i) outlet_sums()[i] = {};
    for (int region = 0; region < mass_defects.count; ++region) {
      mass_defects.mass_corrections[region] = mass_defects.last[region].value();
      mass_defects.last[region] = mass_defects.present[region];
      mass_defects.present[region] = {};
    }
    clock.step += 1;
    clock.ramp = smooth_ramp(clock.elapsed(), ramp_steps);
  }
};

}  // namespace lbm
