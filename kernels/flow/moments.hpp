// The three descriptions of a cell's state, and the exact transforms between them. All are stored as their
// difference from air at rest, so that round-off scales with the flow and the rest state is all zeros.
#pragma once

#include "kernels/grid/directions.hpp"

namespace lbm {

/// The 27 populations less their weights, by direction.
template <class T>
struct Populations : std::array<T, direction_count> {};

/// Hermite moments: entry (a, b, c) weighs the populations with H_a(c_x) H_b(c_y) H_c(c_z), where
/// H_0 = 1, H_1 = c and H_2 = c^2 - 1/3. Entry 0 is the density less one.
template <class T>
struct Moments : std::array<T, direction_count> {};

/// Cumulants per unit density, C_abc; those of second order are less 1/3. Entry 0 is the density less one,
/// and the first order is the velocity. Before a collision only the 17 up to third order are set: the
/// collision reads no others.
template <class T>
struct Cumulants : std::array<T, direction_count> {
  LBM_INLINE const T& density_excess() const { return (*this)[0]; }
  LBM_INLINE T& density_excess() { return (*this)[0]; }
  LBM_INLINE const T& velocity(int axis) const { return (*this)[place_value(axis)]; }
  LBM_INLINE T& velocity(int axis) { return (*this)[place_value(axis)]; }
};

LBM_INLINE constexpr int order(int entry) { return digit(entry, 0) + digit(entry, 1) + digit(entry, 2); }

/// The place values of an axis and of the two that follow it, so that one formula serves all three turns:
/// with these, `c[a + 2 * b]` is C120, C012 or C201.
struct Turn {
  int a, b, c;
};

LBM_INLINE constexpr Turn turn(int axis) {
  return {place_value(axis), place_value((axis + 1) % 3), place_value((axis + 2) % 3)};
}

/// C200 + C020 + C002
template <class T>
LBM_INLINE T trace(const Cumulants<T>& k) {
  return k[2 * place_value(0)] + k[2 * place_value(1)] + k[2 * place_value(2)];
}

/// The first entry of the n-th of the nine lines that run along an axis.
LBM_INLINE constexpr int line_start(int axis, int n) { return n % 3 * turn(axis).b + n / 3 * turn(axis).c; }

/// D1Q3, in place: moments of order 0, 1, 2 become the populations that move by -1, 0, 1. With `half` at -1/2
/// they are those of the mirror image.
template <class T>
LBM_INLINE void line_to_populations(T& first, T& second, T& third, T half) {
  const T moving = fma(first, T(1.0 / 3), third);
  const T half_flux = half * second;
  second = first - moving;
  first = fma(moving, T(0.5), -half_flux);
  third = fma(moving, T(0.5), half_flux);
}

/// The inverse of line_to_populations.
template <class T>
LBM_INLINE void line_to_moments(T& first, T& second, T& third) {
  const T moving = first + third;
  const T flux = third - first;
  first = moving + second;
  second = flux;
  third = fma(first, T(-1.0 / 3), moving);
}

/// Turns moments into populations along one axis only. Streaming along that axis needs no more.
template <class T>
LBM_INLINE void split_along(int axis, std::array<T, direction_count>& values, bool mirrored = false) {
  const T half = T(mirrored ? -0.5F : 0.5F);
  LBM_UNROLL
  for (int n = 0; n < 9; ++n) {
    const int i = line_start(axis, n);
    line_to_populations(values[i], values[i + place_value(axis)], values[i + 2 * place_value(axis)], half);
  }
}

template <class T>
LBM_INLINE void merge_along(int axis, std::array<T, direction_count>& values) {
  LBM_UNROLL
  for (int n = 0; n < 9; ++n) {
    const int i = line_start(axis, n);
    line_to_moments(values[i], values[i + place_value(axis)], values[i + 2 * place_value(axis)]);
  }
}

template <class T>
LBM_INLINE Populations<T> to_populations(const Moments<T>& moments) {
  Populations<T> f{moments};
  LBM_UNROLL
  for (int axis = 2; axis >= 0; --axis) split_along(axis, f);
  return f;
}

template <class T>
LBM_INLINE Moments<T> to_moments(const Populations<T>& populations) {
  Moments<T> m{populations};
  LBM_UNROLL
  for (int axis = 0; axis < 3; ++axis) merge_along(axis, m);
  return m;
}

/// Reads the 17 moments up to third order.
template <class T>
LBM_INLINE Cumulants<T> to_cumulants(const Moments<T>& moments) {
  // m / rho is taken as m - m (rho - 1) / rho: a rounded 1 / rho would bias the mean flow at every step.
  const T share = -moments[0] * reciprocal(T(1) + moments[0]);
  Moments<T> m;
  LBM_UNROLL
  for (int i = 1; i < direction_count; ++i) m[i] = order(i) <= 3 ? fma(moments[i], share, moments[i]) : T(0);
  m[0] = moments[0];

  Cumulants<T> k{m};
  LBM_UNROLL
  for (int axis = 0; axis < 3; ++axis) {
    const auto [a, b, c] = turn(axis);
    k[2 * a] = fma(-m[a], m[a], m[2 * a]);
    k[b + c] = fma(-m[b], m[c], m[b + c]);
  }
  LBM_UNROLL
  for (int axis = 0; axis < 3; ++axis) {
    const auto [a, b, c] = turn(axis);
    const T twice = T(-2) * m[a];
    k[2 * a + b] = fma(twice, k[a + b], fma(-m[b], m[2 * a], m[2 * a + b]));
    k[2 * a + c] = fma(twice, k[a + c], fma(-m[c], m[2 * a], m[2 * a + c]));
  }
  const auto [x, y, z] = turn(0);
  k[x + y + z] = fma(-m[x], k[y + z], fma(-m[y], k[x + z], fma(-m[z], m[x + y], m[x + y + z])));
  return k;
}

/// Moments about the cell's own velocity, per unit density: each is the sum, over all ways to split its
/// indices into groups of two or more, of the product of the groups' cumulants. Cumulants of fifth and sixth
/// order are taken as zero.
template <class T>
LBM_INLINE Moments<T> central_moments(const Cumulants<T>& k) {
  Moments<T> m{k};
  m[0] = T(1);
  LBM_UNROLL
  for (int axis = 0; axis < 3; ++axis) {
    const auto [a, b, c] = turn(axis);
    m[a] = T(0);
    m[2 * b + 2 * c] = fma(T(2) * k[b + c], k[b + c], fma(k[2 * b], k[2 * c], k[2 * b + 2 * c]));
    m[2 * a + b + c] = fma(T(2) * k[a + b], k[a + c], fma(k[2 * a], k[b + c], k[2 * a + b + c]));
    const T crossed =
        fma(T(2) * k[b + c], k[a + b + c], fma(k[a + b], k[b + 2 * c], k[a + c] * k[2 * b + c]));
    m[a + 2 * b + 2 * c] = fma(T(2), crossed, fma(k[2 * b], k[a + 2 * c], k[2 * c] * k[a + 2 * b]));
  }
  // Split by the partner of the first x, so that the moments of fourth order above do most of the work.
  const auto [x, y, z] = turn(0);
  T fourfold = fma(k[y + z], k[2 * x + y + z], k[x + y + z] * k[x + y + z]);
  T twofold = fma(k[x + y], m[x + y + 2 * z], k[x + z] * m[x + 2 * y + z]);
  twofold = fma(k[x + y], k[x + y + 2 * z], fma(k[x + z], k[x + 2 * y + z], twofold));
  LBM_UNROLL
  for (int axis = 0; axis < 3; ++axis) {
    const auto [a, b, c] = turn(axis);
    twofold = fma(k[a + 2 * b], k[a + 2 * c], twofold);
  }
  const T single =
      fma(k[2 * x], m[2 * y + 2 * z], fma(k[2 * y], k[2 * x + 2 * z], k[2 * z] * k[2 * x + 2 * y]));
  m[2 * (x + y + z)] = fma(T(2), fma(T(2), fourfold, twofold), single);
  return m;
}

/// Moves the line of moments that starts at entry i from the air's frame to the lattice's. The axes go in
/// rising order, which tells what the line starts with.
template <class T>
LBM_INLINE void shift_line(Moments<T>& m, int i, int axis, T u) {
  const int step = place_value(axis);
  const bool starts_with_one_and_zero = i == 0;
  const bool starts_with_zero = order(i) == 1 && i > step;
  const T shifted = starts_with_one_and_zero ? u : starts_with_zero ? m[i + step] : fma(u, m[i], m[i + step]);
  m[i + 2 * step] = fma(u, starts_with_one_and_zero ? u : m[i + step] + shifted, m[i + 2 * step]);
  m[i + step] = shifted;
}

/// Lanes whose bit is set in `empty` give zeros.
template <class T>
LBM_INLINE Moments<T> to_moments(const Cumulants<T>& k, std::uint32_t empty = 0) {
  Moments<T> m = central_moments(k);
  // Layer by layer, which keeps fewer values in use at a time than axis by axis.
  LBM_UNROLL
  for (int layer = 18; layer >= 0; layer -= 9) {
    LBM_UNROLL
    for (int n = 0; n < 3; ++n) shift_line(m, layer + 3 * n, 0, k.velocity(0));
    LBM_UNROLL
    for (int n = 0; n < 3; ++n) shift_line(m, layer + n, 1, k.velocity(1));
  }
  const T density = zero_where(empty, T(1) + k.density_excess());
  LBM_UNROLL
  for (int start = 0; start < 9; ++start) {
    shift_line(m, start, 2, k.velocity(2));
    LBM_UNROLL
    for (int i = start; i < direction_count; i += 9) {
      // As in to_cumulants, momentum must not meet a rounded density.
      m[i] = order(i) == 1 ? zero_where(empty, fma(m[i], k.density_excess(), m[i])) : m[i] * density;
    }
  }
  m[0] = zero_where(empty, k.density_excess());
  return m;
}

template <class T>
LBM_INLINE Populations<T> to_populations(const Cumulants<T>& cumulants) {
  return to_populations(to_moments(cumulants));
}

/// One population, less its weight, of the state whose cumulants above first order are all zero.
template <class T>
LBM_INLINE T equilibrium(int direction, T density_excess, const Triple<T>& velocity) {
  T excess = density_excess;
  LBM_UNROLL
  for (int axis = 0; axis < 3; ++axis) {
    const int c = component(direction, axis);
    const T u = velocity[axis];
    const T factor = c == 0 ? T(-1.5) * u * u : T(3) * u * (u + T(c));
    excess = fma(excess, factor, excess + factor);
  }
  return T(weight(direction)) * excess;
}

}  // namespace lbm
