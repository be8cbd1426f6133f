#pragma once

#include "kernels/tasks/update_drives.hpp"

namespace lbm {

/// Ends a step: counts it, and sets the ramp and the outlets' densities for the next.
struct AdvanceClock {
  static constexpr bool reads_flow = false;

  Clock* clock;
  Outlet* outlets;
  int outlet_count;
  OutletSums* sums;
  Signals signals;
  double ramp_steps;
  /// The mass that the steady inlets bring in a step at full speed.
  double inflow;
  double air_cells;
  WallLeaks leaks;

  template <class Machine>
  LBM_INLINE Index items() const {
    return 1;
  }

  template <class Machine>
  LBM_INLINE void run(Index /*item*/, typename Machine::Tally& /*tally*/) const {
    clock->has_stopped = clock->fault_mark != 0;
    if (clock->has_stopped) return;
    control_outlets();
    for (int body = 0; body < leaks.count; ++body) {
      leaks.refunds[body] = leaks.last[body].value();
      leaks.last[body] = leaks.present[body];
      leaks.present[body] = {};
    }
    clock->step += 1;
    clock->ramp = smooth_ramp(clock->step, ramp_steps);
  }

 private:
  /// Outflow beyond the inflow is sound. The outlets answer it with the pressure of a plane wave, so that it
  /// leaves without an echo. Far more slowly than sound crosses the domain, each outlet's mean pressure is
  /// pulled back to its set value.
  LBM_INLINE void control_outlets() const {
    constexpr double pull = 0.25;
    double area = 0;
    ExactSum outflow;
    for (int i = 0; i < outlet_count; ++i) {
      area += static_cast<double>(outlets[i].cell_count);
      outflow.add(sums[i].speed);
    }
    const Index step = clock->step;
    const double all_inflow =
        clock->ramp * (inflow + (signals.table != nullptr ? signals.at(step, Signals::inflow) : 0));
    for (int i = 0; i < outlet_count; ++i) {
      Outlet& outlet = outlets[i];
      const double error =
          sums[i].density.value() / static_cast<double>(outlet.cell_count) - outlet.set_density;
      outlet.steady_speed += pull * area / air_cells * sound_speed * error;
      if (outlet.signal != 0) outlet.set_density = signals.at(step + 1, outlet.signal);
      const double sound = (outflow.value() - all_inflow) / area - outlet.steady_speed;
      outlet.density = outlet.set_density + sound / sound_speed;
      outlet.entry_speed = lesser(0.0, sums[i].speed.value() / static_cast<double>(outlet.cell_count));
      sums[i] = {};
    }
  }
};

}  // namespace lbm
