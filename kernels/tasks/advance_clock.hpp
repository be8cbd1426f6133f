#pragma once

#include "kernels/clock.hpp"
#include "kernels/cut_links.hpp"

namespace lbm {

/// Ends a step: counts it, and sets the ramp and the outlets' densities for the next.
struct AdvanceClock {
  Clock* clock;
  /// Null if no face is an outlet.
  Outlet* outlets;
  OutletSums* sums;
  double ramp_steps;
  /// The mass that all inlets bring in a step at full speed.
  double inflow;
  double air_cells;

  template <class Machine>
  LBM_INLINE Index items() const {
    return 1;
  }

  template <class Machine>
  LBM_INLINE void run(Index /*item*/, typename Machine::Tally& /*tally*/) const {
    clock->has_stopped = clock->fault_mark != 0;
    if (clock->has_stopped) return;
    if (outlets != nullptr) control_outlets();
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
    double outflow = 0;
    for (int face = 0; face < face_count; ++face) {
      area += static_cast<double>(outlets[face].cell_count);
      outflow += sums[face].speed.value();
    }
    for (int face = 0; face < face_count; ++face) {
      Outlet& outlet = outlets[face];
      if (outlet.cell_count == 0) continue;
      const double error =
          sums[face].density.value() / static_cast<double>(outlet.cell_count) - outlet.set_density;
      outlet.steady_speed += pull * area / air_cells * sound_speed * error;
      const double sound = (outflow - clock->ramp * inflow) / area - outlet.steady_speed;
      outlet.density = outlet.set_density + sound / sound_speed;
      sums[face] = {};
    }
  }
};

}  // namespace lbm
