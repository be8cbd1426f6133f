// Boundaries of set pressure.
#pragma once

#include "kernels/exact_sum.hpp"
#include "kernels/grid.hpp"
#include "kernels/moments.hpp"
#include "kernels/vectors.hpp"

namespace lbm {

/// A patch of set pressure, and the state of the control that holds it.
struct Outlet {
  /// Its links along the axes: on a face, one for each cell.
  Index cell_count = 0;
  /// Whether still air lies outside, which loses pressure as it speeds up to enter.
  bool is_opening = false;
  /// Whether buoyancy may drive air through it both ways at once.
  bool is_doorway = false;
  /// The column of the signals that holds its set density; zero if that is steady.
  int signal = 0;
  /// Densities less one: the one to hold, and the one given to entering populations in this step.
  double set_density = 0;
  double density = 0;
  /// The outflow speed, beyond the inlets' own, that counts as steady and not as sound.
  double steady_speed = 0;
  /// Its mean outward speed along its links along the axes, if that is negative.
  double entry_speed = 0;
};

/// Over the cells of an outlet, in one step.
struct OutletSums {
  ExactSum speed;
  ExactSum density;
};

/// Picks without an index, which would move the values out of a GPU's registers.
LBM_INLINE Triple<float> face_normal(int face) {
  const auto sign = static_cast<float>(face_sign(face));
  const int axis = face_axis(face);
  return {axis == 0 ? sign : 0, axis == 1 ? sign : 0, axis == 2 ? sign : 0};
}

LBM_INLINE Triple<float> nearest_axis(const Triple<float>& way) {
  const int x = face_of(0, way[0] > 0 ? 1 : -1);
  const int y = face_of(1, way[1] > 0 ? 1 : -1);
  const int z = face_of(2, way[2] > 0 ? 1 : -1);
  const bool is_x = abs(way[0]) >= abs(way[1]) && abs(way[0]) >= abs(way[2]);
  return face_normal(is_x ? x : abs(way[1]) >= abs(way[2]) ? y : z);
}

/// The density that air at an opening has lost to its dynamic pressure.
template <class T>
LBM_INLINE T entry_loss(T outward) {
  return outward < 0 ? T(1.5) * outward * outward : T(0);
}

/// The population that enters from an outlet: equilibrium at the outlet's density and the cell's velocity,
/// plus its share of the cell's normal stress across the outlet. Without that the pressure would rise with a
/// cell's inward speed, and drive jets of its own. Keeping the other stresses too makes it unstable, and so
/// does the part that the grid's shear stresses have in this one where the outlet is askew.
///
/// Air that flows back in comes at a lowered pressure. The steeper it comes the more it is straightened, and
/// slowed towards the speed at which the outlet draws air as a whole; otherwise backflow feeds itself, in
/// jets a few cells wide. A stream that grazes the outlet is left alone. A doorway's weak damping holds only
/// along an axis of the grid, so there only the mean inflow follows the true normal.
template <class T>
LBM_INLINE T enter_from_outlet(int direction, const Triple<float>& way_out, float drive, const Outlet& outlet,
                               Triple<T> velocity, const Triple<T>& normal_stresses) {
  const Triple<float> across = outlet.is_doorway ? nearest_axis(way_out) : way_out;
  const float links_per_area = abs(way_out[0]) + abs(way_out[1]) + abs(way_out[2]);
  const T mean_speed = T(links_per_area) * static_cast<T>(outlet.entry_speed);
  const T beyond_mean = fma(-mean_speed, T(inner_product(across, way_out)), inner_product(across, velocity));
  const T speed = mean_speed + beyond_mean;
  T density_excess = static_cast<T>(outlet.density) + T(drive);
  if (speed < 0) {
    density_excess = fma(T(outlet.is_opening ? -1 : -2), entry_loss(speed), density_excess);
    const T squared = fma(velocity[0], velocity[0], fma(velocity[1], velocity[1], velocity[2] * velocity[2]));
    constexpr T steepest_sine = 0.25;
    const T steepness = lesser(T(1), speed * speed * reciprocal(steepest_sine * steepest_sine * squared));
    const T excess = lesser(T(0), beyond_mean);
    // In a doorway it costs about a dynamic pressure, as a jet that contracts does.
    const T damping = outlet.is_doorway ? lesser(T(0.3), T(0.87) * abs(excess)) : T(0.3);
    const T slowed = fma(-damping, excess, beyond_mean);
    LBM_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      const T straight = fma(slowed, T(across[axis]), mean_speed * T(way_out[axis]));
      velocity[axis] = fma(steepness, straight - velocity[axis], velocity[axis]);
    }
  }
  const Triple<float> shares{across[0] * across[0], across[1] * across[1], across[2] * across[2]};
  return fma(T(3 * weight(direction)), inner_product(shares, normal_stresses),
             equilibrium(direction, density_excess, velocity));
}

}  // namespace lbm
