// Boundaries of set pressure.
#pragma once

#include "kernels/base/exact_sum.hpp"
#include "kernels/base/time_table.hpp"
#include "kernels/base/vectors.hpp"
#include "kernels/flow/moments.hpp"
#include "kernels/grid/grid.hpp"

namespace lbm {

/// A patch of set pressure, and the state of the control that holds it.
struct Outlet {
  /// In sides of the coarsest cells: its links along the axes, of which a face has one for each cell; and the
  /// flow through all its links at unit speed.
  double cell_count = 0, area = 0;
  /// Whether still air lies outside.
  bool is_opening = false;
  /// The dynamic pressures that the air loses to enter.
  float entry_loss = 0;
  /// Of an orifice, the density that a unit flow loses, in either direction; or else zero.
  double orifice = 0;
  /// Its set density, unless that is steady.
  TimeTableEntry signal{};
  /// Densities less one: the one to hold, and the one given to entering populations in this step.
  double set_density = 0;
  double density = 0;
  /// The outflow speed, beyond the inlets' own, that counts as steady and not as sound.
  double steady_speed = 0;
  /// Its mean outward speed, if that is negative.
  double entry_speed = 0;
  /// What an orifice takes at present.
  double orifice_loss = 0;

  /// For a step that is `ratio` times as long. The pressure stays as it is, and so does the outflow.
  LBM_INLINE void rescale(double ratio) {
    steady_speed =
        ratio * (steady_speed + (1 - ratio) * sound_speed * (density - set_density - orifice_loss));
    orifice_loss *= ratio * ratio;
    set_density *= ratio * ratio;
    density *= ratio * ratio;
    entry_speed *= ratio;
  }
};

/// Over the cells of an outlet, in one step.
struct OutletSums {
  ExactSum flow;
  ExactSum density;
};

/// Picks without an index, which would move the values out of a GPU's registers.
LBM_INLINE Triple<float> face_normal(int face) {
  const auto sign = static_cast<float>(face_sign(face));
  const int axis = face_axis(face);
  return {axis == 0 ? sign : 0, axis == 1 ? sign : 0, axis == 2 ? sign : 0};
}

/// Air that enters faster than an outlet draws as a whole has come round an edge, or past air that leaves.
/// This gives a doorway the discharge coefficient of 0.6 that Brown and Solvason (1962) found: 2 / 0.6^2 less
/// the two that any stream loses.
inline constexpr float uneven_entry_loss = 3.5F;

/// How far the density at an outlet lies below the one outside, and how fast that grows with the speed.
template <class T>
struct OutletLoss {
  T density, slope;
};

template <class T>
LBM_INLINE OutletLoss<T> loss_at(const Outlet& outlet, const Triple<float>& normal,
                                 const Triple<T>& velocity) {
  const T entering = greater(-inner_product(normal, velocity), T(0));
  const T uneven = greater(entering + static_cast<T>(outlet.entry_speed), T(0));
  return {T(1.5) * fma(T(outlet.entry_loss) * entering, entering, T(uneven_entry_loss) * uneven * uneven),
          T(3) * fma(T(outlet.entry_loss), entering, T(uneven_entry_loss) * uneven)};
}

/// What an outlet knows of one of its cells.
template <class T>
struct OutletCell {
  T density_excess;
  Triple<T> velocity, normal_stresses;
  bool is_at_interface;

  /// Across an outlet, as far as the stresses along the axes tell.
  LBM_INLINE T stress_across(const Triple<float>& normal) const {
    return inner_product({normal[0] * normal[0], normal[1] * normal[1], normal[2] * normal[2]},
                         normal_stresses);
  }

  /// At the outlet itself, half a cell on. Air that speeds up towards it has dp/dn = -u du/dn, where du/dn
  /// falls from -3 times the cell's deviatoric stress to zero.
  LBM_INLINE T density_at(const Triple<float>& normal) const {
    const T deviator =
        fma(T(-1.0 / 3), normal_stresses[0] + normal_stresses[1] + normal_stresses[2], stress_across(normal));
    return fma(T(2.25) * greater(inner_product(normal, velocity), T(0)), deviator, density_excess);
  }
};

/// The population that enters from an outlet, at any angle. Anti-bounce-back sets the stress half way along
/// the link, and reflects all that is out of equilibrium; at air's viscosity nothing would damp that. So a
/// share of it is dropped, of which the stress across the outlet is put back. Where levels meet, all is
/// dropped, as their ripple would grow.
///
/// Air that enters has lost some pressure, and brings no momentum along the outlet. It then carries in no
/// more energy than the pressure outside gives it (Braack and Mucha 2014), so backflow cannot feed itself.
template <class T>
LBM_INLINE T enter_from_outlet(int direction, const Triple<float>& normal, float wall_term,
                               const Outlet& outlet, const OutletCell<T>& cell, T leaving) {
  const T reflected = cell.is_at_interface ? T(0) : T(0.8);
  const T restored = T(0.97) - reflected;
  const Triple<T>& u = cell.velocity;
  const OutletLoss<T> loss = loss_at(outlet, normal, u);
  // Implicit, as the cell's speed answers its pressure at once.
  const T wanted = static_cast<T>(outlet.density) + T(wall_term) - loss.density;
  const T density = fma(cell.density_excess - wanted, loss.slope * reciprocal(T(3) + loss.slope), wanted);

  const Triple<float> link{static_cast<float>(component(direction, 0)),
                           static_cast<float>(component(direction, 1)),
                           static_cast<float>(component(direction, 2))};
  const T across = inner_product(link, normal);
  const T outward = inner_product(normal, u);
  const T brought = across * lesser(outward, T(0)) * fma(-across, outward, inner_product(link, u));
  const T stress = fma(T(-9) * (1 + reflected), brought, 3 * restored * cell.stress_across(normal));
  return fma(T(weight(direction)), stress,
             fma(reflected, equilibrium(opposite(direction), density, u) - leaving,
                 equilibrium(direction, density, u)));
}

}  // namespace lbm
