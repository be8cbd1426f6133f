// What crosses the face between two cells in one step of the transport, in lattice units.
#pragma once

#include "kernels/base/number.hpp"

namespace lbm {

/// The slope in a cell, from the differences to its two neighbours: van Leer's (1977) monotonized central
/// limiter.
template <class T>
LBM_INLINE T limited_slope(T before, T after) {
  const T lowest = lesser(T(0), T(2) * greater(before, after));
  const T highest = greater(T(0), T(2) * lesser(before, after));
  return greater(lowest, lesser(highest, T(0.5) * (before + after)));
}

/// What a cell gains through a face beyond its own value's share of the mass. `rise` is the neighbour's value
/// less its own, and both slopes count from the cell towards the neighbour.
template <class T>
LBM_INLINE T gain_through_face(T outflow, T conductance, T rise, T own_slope, T other_slope) {
  const T leaving = greater(outflow, T(0));
  const T entering = leaving - outflow;
  const T reach = greater(T(0), fma(T(-0.5), abs(outflow), T(0.5)));
  return fma(entering + conductance, rise, -reach * fma(leaving, own_slope, entering * other_slope));
}

/// All six faces together may not exchange more than a cell holds.
inline constexpr float largest_conductance = 0.15F;

template <class T>
LBM_INLINE T face_conductance(T molecular, T own_eddy, T other_eddy) {
  return lesser(T(largest_conductance), fma(T(0.5), own_eddy + other_eddy, molecular));
}

inline constexpr float turbulent_prandtl_number = 0.7F;

/// The QR model (Verstappen 2011) with the constant 1/3, of the gradient of the velocity. It vanishes in
/// plane flows and in plain shear, so laminar boundary layers keep their own diffusivity.
template <class T>
LBM_INLINE T eddy_viscosity(const Triple<Triple<T>>& gradient) {
  const T third_of_dilation = T(1.0 / 3) * (gradient[0][0] + gradient[1][1] + gradient[2][2]);
  Triple<T> normal;
  Triple<T> shear;
  LBM_UNROLL
  for (int a = 0; a < 3; ++a) {
    normal[a] = gradient[a][a] - third_of_dilation;
    shear[a] = T(0.5) * (gradient[(a + 1) % 3][(a + 2) % 3] + gradient[(a + 2) % 3][(a + 1) % 3]);
  }
  T q(1e-24F);
  T r = -fma(normal[0] * normal[1], normal[2], T(2) * shear[0] * shear[1] * shear[2]);
  LBM_UNROLL
  for (int a = 0; a < 3; ++a) {
    q = fma(T(0.5) * normal[a], normal[a], fma(shear[a], shear[a], q));
    r = fma(normal[a] * shear[a], shear[a], r);
  }
  return T(1.0 / 3) * greater(r, T(0)) * reciprocal(q);
}

}  // namespace lbm
