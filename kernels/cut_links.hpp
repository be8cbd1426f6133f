// Walls, inlets and outlets: a sparse list of air cells, the links that a surface cuts, and the rules for
// what comes back along them.
#pragma once

#include "kernels/exact_sum.hpp"
#include "kernels/grid.hpp"
#include "kernels/moments.hpp"
#include "kernels/wall_model.hpp"

namespace lbm {

struct alignas(8) CutLink {
  static constexpr float fraction_unit = 0x1p-15F;

  /// At a wall or an inlet, 6 w_i c_i . u at full speed: the mass that its motion takes out of the air in a
  /// step. At an outlet, the set density here less its mean.
  float drive;
  /// The distance from the cell's centre to the surface, in fraction_units of the link's length.
  std::uint16_t cut_fraction;
  std::uint16_t patch;

  /// A link to an outlet needs no fraction. It holds there the outlet's number, and the face of its cell that
  /// is nearest to the way out.
  static constexpr int most_outlets = 8192;
  LBM_INLINE void make_outlet(int outlet, int face) {
    cut_fraction = static_cast<std::uint16_t>(8 * outlet + face);
  }
  LBM_INLINE int outlet() const { return cut_fraction / 8; }
  LBM_INLINE int outlet_face() const { return cut_fraction % 8; }
};

struct alignas(16) BoundaryCell {
  Index offset;
  /// The cell's links stand together in the list, in order of direction.
  Index first_link;
  /// Directions, away from the cell, in which its links are cut.
  Directions cut;
  /// Those of them that end in an outlet.
  Directions outlet;
  /// Those with air behind the surface, which the sweep streams straight through it.
  Directions leaking;
};

/// A wall's own velocity, from its links' drives.
LBM_INLINE Triple<float> wall_velocity(const WallCell& wall, const BoundaryCell& cell, const CutLink* links,
                                       float ramp) {
  if (!wall.moves) return {};
  Triple<float> drives{};
  const CutLink* link = links + cell.first_link;
  for (int i = 0; i < direction_count; link += contains(cell.cut, i++) ? 1 : 0) {
    for (int axis = 0; axis < 3 && contains(wall.links, i); ++axis)
      drives[axis] += static_cast<float>(component(i, axis)) * link->drive;
  }
  return wall.velocity(ramp, drives);
}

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

/// A stretch of the list of boundary cells.
struct Boundary {
  const BoundaryCell* cells;
  Index first_cell, cell_count;
  const CutLink* links;
  const Outlet* outlets;
  /// One for each cell; null without a wall model.
  const WallCell* walls = nullptr;
  float viscosity = 0;
  WallLeaks leaks;
};

/// Single-node interpolated bounce-back (Geier, Schoenherr, Pasquali and Krafczyk 2015): the population that
/// returns along a cut link. It needs no second air cell, so it works in the narrowest gap.
/// `leaving_before` and `leaving` head for the wall, before and after collision; `receding` heads away.
template <class T>
LBM_INLINE T bounce_back(T fraction, T leaving_before, T leaving, T receding, T displacement) {
  return fma(fraction, leaving + receding - leaving_before, leaving_before - displacement) *
         reciprocal(T(1) + fraction);
}

template <class T>
LBM_INLINE T outward_speed(int face, const Triple<T>& velocity) {
  const int axis = face_axis(face);
  return T(face_sign(face)) * (axis == 0 ? velocity[0] : axis == 1 ? velocity[1] : velocity[2]);
}

/// The density that air at an opening has lost to its dynamic pressure.
template <class T>
LBM_INLINE T entry_loss(T outward) {
  return outward < 0 ? T(1.5) * outward * outward : T(0);
}

/// The population that enters from an outlet: equilibrium at the outlet's density and the cell's velocity.
/// Air that flows back in comes at a lowered pressure. The steeper it comes the more it is straightened, and
/// slowed towards the speed at which the outlet draws air as a whole; otherwise backflow feeds itself, in
/// jets a few cells wide. A stream that grazes the outlet is left alone.
template <class T>
LBM_INLINE T enter_from_outlet(int direction, const CutLink& link, const Outlet& outlet, Triple<T> velocity) {
  const int face = link.outlet_face();
  T density_excess = static_cast<T>(outlet.density) + T(link.drive);
  const T speed = outward_speed(face, velocity);
  if (speed < 0) {
    density_excess = fma(T(outlet.is_opening ? -1 : -2), entry_loss(speed), density_excess);
    const T squared = fma(velocity[0], velocity[0], fma(velocity[1], velocity[1], velocity[2] * velocity[2]));
    constexpr T steepest_sine = 0.25;
    const T steepness = lesser(T(1), speed * speed * reciprocal(steepest_sine * steepest_sine * squared));
    const T excess = T(face_sign(face)) * lesser(T(0), speed - static_cast<T>(outlet.entry_speed));
    // In a doorway it costs about a dynamic pressure, as a jet that contracts does.
    const T damping = outlet.is_doorway ? lesser(T(0.3), T(0.25) * abs(excess)) : T(0.3);
    LBM_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      velocity[axis] -= steepness * (axis == face_axis(face) ? damping * excess : velocity[axis]);
    }
  }
  return equilibrium(direction, density_excess, velocity);
}

}  // namespace lbm
