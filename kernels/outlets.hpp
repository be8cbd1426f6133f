// Boundaries of set pressure.
#pragma once

#include "kernels/exact_sum.hpp"
#include "kernels/grid.hpp"
#include "kernels/moments.hpp"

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
  /// Its mean outward speed, if that is negative.
  double entry_speed = 0;
};

/// Over the cells of an outlet, in one step.
struct OutletSums {
  ExactSum speed;
  ExactSum density;
};

/// Picks without an index, which would move the values out of a GPU's registers.
template <class T>
LBM_INLINE T across_face(int face, const Triple<T>& by_axis) {
  const int axis = face_axis(face);
  return axis == 0 ? by_axis[0] : axis == 1 ? by_axis[1] : by_axis[2];
}

template <class T>
LBM_INLINE T outward_speed(int face, const Triple<T>& velocity) {
  return T(face_sign(face)) * across_face(face, velocity);
}

/// The density that air at an opening has lost to its dynamic pressure.
template <class T>
LBM_INLINE T entry_loss(T outward) {
  return outward < 0 ? T(1.5) * outward * outward : T(0);
}

/// The population that enters from an outlet: equilibrium at the outlet's density and the cell's velocity,
/// plus its share of the cell's normal stress across the outlet. Without that the pressure would rise with a
/// cell's inward speed, and drive jets of its own. Keeping the other stresses too makes it unstable.
///
/// Air that flows back in comes at a lowered pressure. The steeper it comes the more it is straightened, and
/// slowed towards the speed at which the outlet draws air as a whole; otherwise backflow feeds itself, in
/// jets a few cells wide. A stream that grazes the outlet is left alone.
template <class T>
LBM_INLINE T enter_from_outlet(int direction, int face, float drive, const Outlet& outlet, Triple<T> velocity,
                               const Triple<T>& normal_stresses) {
  T density_excess = static_cast<T>(outlet.density) + T(drive);
  const T speed = outward_speed(face, velocity);
  if (speed < 0) {
    density_excess = fma(T(outlet.is_opening ? -1 : -2), entry_loss(speed), density_excess);
    const T squared = fma(velocity[0], velocity[0], fma(velocity[1], velocity[1], velocity[2] * velocity[2]));
    constexpr T steepest_sine = 0.25;
    const T steepness = lesser(T(1), speed * speed * reciprocal(steepest_sine * steepest_sine * squared));
    const T excess = T(face_sign(face)) * lesser(T(0), speed - static_cast<T>(outlet.entry_speed));
    // In a doorway it costs about a dynamic pressure, as a jet that contracts does.
    const T damping = outlet.is_doorway ? lesser(T(0.3), T(0.87) * abs(excess)) : T(0.3);
    LBM_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      velocity[axis] -= steepness * (axis == face_axis(face) ? damping * excess : velocity[axis]);
    }
  }
  return fma(T(3 * weight(direction)), across_face(face, normal_stresses),
             equilibrium(direction, density_excess, velocity));
}

}  // namespace lbm
