// Scalars that fall through the air, and stick to walls.
#pragma once

#include "kernels/scalars/face_fluxes.hpp"

namespace lbm {

struct Drift {
  /// Through the air, along the resting axes, in one step of the transport.
  Triple<float> velocity{};
  /// Of a grid that turns, FramePose::turn; else null.
  const Triple<Triple<float>>* turn = nullptr;

  LBM_INLINE float along_axis(int axis) const {
    if (turn == nullptr) return velocity[axis];
    return inner_product(Triple<float>{(*turn)[0][axis], (*turn)[1][axis], (*turn)[2][axis]}, velocity);
  }
  LBM_INLINE float out_of(int face) const {
    return static_cast<float>(face_sign(face)) * along_axis(face_axis(face));
  }

  /// What leaves a uniform cloud through one face of a wall's staircase. Where some steps look up and others
  /// down, those give back what the true wall would not have caught.
  LBM_INLINE float onto_wall(int face, const Triple<float>& normal) const {
    const float fall = out_of(face);
    float caught = 0;
    float sheltered = 0;
    LBM_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      caught += greater(-along_axis(axis) * normal[axis], 0.0F);
      sheltered += greater(along_axis(axis) * normal[axis], 0.0F);
    }
    if (fall >= 0 || caught == 0) return greater(fall, 0.0F);
    return caught < sheltered ? fall * caught / sheltered : fall;
  }
};

/// The speed at which eddies and Brownian motion carry particles to a smooth wall (Wood 1981).
LBM_INLINE float deposition_speed(const ThermalAir& air, float relaxation_time, float friction) {
  const float stokes = relaxation_time * friction * friction / air.viscosity;
  const float root = ::cbrtf(air.diffusivity / air.viscosity);
  return friction * lesser(0.13F, fma(0.057F * root, root, 4.5e-4F * stokes * stokes));
}

/// Follows Advect, and adds what drifts through the open faces. A wall's site takes what lands on it.
struct Settle : RowTask {
  static constexpr bool reads_flow = false;

  int scalar;
  Drift drift;

  template <class Machine>
  LBM_INLINE void run(Index item, typename Machine::Tally& /*tally*/) const {
    using T = typename Machine::Pack;
    const ScalarField field = scalars;
    const float* const values = field.array(field.value(scalar));
    float* const changes = field.array(ScalarField::change);
    const Stretch stretch = stretch_of<Machine>(item);
    Stencil<T> cells(field, stretch);
    for_share<Machine, T>(item, stretch, [&](int x) {
      cells.move_to(x);
      T gain(0);
      LBM_UNROLL
      for (int face = 0; face < face_count; ++face) {
        const float fall = drift.out_of(face);
        if (fall <= 0) continue;
        const int axis = face_axis(face);
        const int down = face_sign(face);
        const T own = cells.at(values);
        const T above = cells.at(values, axis, -down);
        const T own_slope =
            cells.if_sloped(axis, 0, limited_slope(own - above, cells.at(values, axis, down) - own));
        const T slope_above = cells.if_sloped(
            axis, -down, limited_slope(above - cells.at(values, axis, -2 * down), own - above));
        const T reach(0.5F - 0.5F * fall);
        gain = fma(T(fall),
                   cells.if_open(axis, -down, fma(reach, slope_above, above)) -
                       cells.if_open(axis, down, fma(reach, own_slope, own)),
                   gain);
      }
      const T mass = T(1) + cells.at(field.array(ScalarField::mass_excess));
      write(fma(gain, reciprocal(mass), cells.at(changes)), changes, cells.offset());
    });
  }
};

}  // namespace lbm
