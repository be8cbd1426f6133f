// The K17 cumulant collision (Geier, Pasquali and Schoenherr 2017), in lattice units.
#pragma once

#include "kernels/flow/moments.hpp"

namespace lbm {

/// The relaxation rates that follow from a viscosity, in the form that the collision uses.
template <class T>
struct Relaxation {
  /// 2 - omega. At air's viscosity omega itself is only a few float steps short of 2.
  T two_minus_omega;
  /// The limiter's threshold times (1 - rate), for C120 + C102, for C120 - C102 and for C111. The first
  /// two are halved, as their results are added and subtracted again.
  T keep_sum, keep_difference, keep_triple;
  /// The cumulants of fourth order after the collision, per unit of strain: C220 and C211.
  T fourth_normal, fourth_shear;
};

/// Third-order cumulants much larger than this relax at rate one. This damps what the grid cannot resolve.
inline constexpr double limiter_threshold = 0.01;

/// K17's rates hold for omega >= 1.75; beyond that one of them turns negative and then has a pole.
inline constexpr double largest_k17_viscosity = 1.0 / 42;

/// K17's rates where they hold; elsewhere every rate above second order is one ("all-one"). With `most_kept`
/// below the limiter's threshold, the third order keeps only that share of what it would.
template <class T>
LBM_INLINE Relaxation<T> relaxation(T viscosity, T most_kept = T(limiter_threshold)) {
  const T two_minus_omega = T(12) * viscosity * reciprocal(fma(T(6), viscosity, T(1)));
  const T w = T(2) - two_minus_omega;
  const auto polynomial = [w](double c2, double c1, double c0) {
    return fma(fma(T(c2), w, T(c1)), w, T(c0));
  };
  const auto keep = [two_minus_omega, most_kept](T numerator, T denominator) {
    return most_kept * fma(two_minus_omega * numerator, reciprocal(denominator), T(1));
  };
  const T a = polynomial(-3, 2, 4) * reciprocal(polynomial(5, -7, 2));
  const T b = polynomial(-14, 28, 4) * reciprocal(polynomial(15, -21, 6));
  const std::uint32_t all_one = not_below(viscosity, T(largest_k17_viscosity));
  return {
      .two_minus_omega = two_minus_omega,
      .keep_sum = zero_where(all_one, T(0.5) * keep(fma(T(16), w, T(8)), polynomial(7, -14, -8))),
      .keep_difference = zero_where(all_one, T(0.5) * keep(fma(T(32), w, T(-56)), polynomial(9, -50, 56))),
      .keep_triple =
          zero_where(all_one, keep(polynomial(72, -168, -48), fma(polynomial(29, -130, 152), w, T(48)))),
      .fourth_normal = zero_where(all_one, T(-2) * viscosity * a),
      .fourth_shear = zero_where(all_one, T(3) * viscosity * w * b),
  };
}

/// All that a collision needs besides the cell's state.
template <class T>
struct Local {
  Relaxation<T> rates;
  Triple<T> acceleration;
  /// Zero without an eddy viscosity; see eddy_deficit.
  float eddy_factor = 0;
};

/// The velocity of the air: a cell's momentum lags it by half a step's acceleration.
template <class T>
LBM_INLINE Triple<T> air_velocity(const Cumulants<T>& k, const Local<T>& local) {
  return {fma(T(0.5), local.acceleration[0], k.velocity(0)),
          fma(T(0.5), local.acceleration[1], k.velocity(1)),
          fma(T(0.5), local.acceleration[2], k.velocity(2))};
}

/// The mean normal stress, less that of air at rest. It is what pushes the air, and it differs from
/// cs^2 (rho - 1) by the stress of the artificial bulk viscosity, which next to a curved wall is large.
template <class T>
LBM_INLINE T air_pressure(const Cumulants<T>& k) {
  return T(1.0 / 3) * fma(T(0.5), trace(k), k.density_excess());
}

template <class T>
LBM_INLINE T relax_limited(T cumulant, T keep) {
  return cumulant * keep * reciprocal(T(limiter_threshold) + abs(cumulant));
}

/// Smagorinsky's viscosity is (C cell)^2 sqrt(2 S:S). Near omega = 2, the deficit is 12 times the viscosity,
/// and the strain three times the stress.
constexpr float eddy_factor_for(float constant) { return 36 * constant * constant; }

/// The deficit of the greater of the air's viscosity and that one.
template <class T>
LBM_INLINE T eddy_deficit(const Cumulants<T>& k, const Triple<T>& deviator, const Local<T>& local) {
  if (local.eddy_factor == 0) return local.rates.two_minus_omega;
  T normal(0);
  T shear(0);
  LBM_UNROLL
  for (int axis = 0; axis < 3; ++axis) {
    const auto [a, b, c] = turn(axis);
    normal = fma(deviator[axis], deviator[axis], normal);
    shear = fma(k[b + c], k[b + c], shear);
  }
  return greater(local.rates.two_minus_omega,
                 T(2 * local.eddy_factor) * square_root(fma(T(0.5), normal, shear)));
}

template <class T>
LBM_INLINE Cumulants<T> collide(const Cumulants<T>& k, const Local<T>& local) {
  const Relaxation<T>& rates = local.rates;
  const Triple<T> u = air_velocity(k, local);
  const T third_of_trace = T(1.0 / 3) * trace(k);
  Triple<T> deviator;
  LBM_UNROLL
  for (int axis = 0; axis < 3; ++axis) deviator[axis] = k[2 * place_value(axis)] - third_of_trace;
  const T two_minus_omega = eddy_deficit(k, deviator, local);
  const T strain_per_deviator = fma(T(1.5), two_minus_omega, T(-3));

  // Normal strain rates, from the trace (rate one) and the deviator (rate omega) of the second order.
  Triple<T> strain;
  Triple<T> aliasing;  // u^2 du/dx: what the lattice's lack of C300 puts into the stress
  LBM_UNROLL
  for (int axis = 0; axis < 3; ++axis) {
    strain[axis] = fma(strain_per_deviator, deviator[axis], T(-1.5) * third_of_trace);
    aliasing[axis] = u[axis] * u[axis] * strain[axis];
  }
  const T galilean = T(-1.5) * two_minus_omega;
  const T isotropic = fma(T(0.5), two_minus_omega, T(-0.5)) * (aliasing[0] + aliasing[1] + aliasing[2]);

  Cumulants<T> after{};
  after.density_excess() = k.density_excess();
  LBM_UNROLL
  for (int axis = 0; axis < 3; ++axis) {
    const auto [a, b, c] = turn(axis);
    after[a] = k[a] + local.acceleration[axis];

    const T relaxed = fma(two_minus_omega, deviator[axis], -deviator[axis]);
    after[2 * a] = relaxed + fma(galilean, aliasing[axis], isotropic);
    after[b + c] = fma(two_minus_omega, k[b + c], -k[b + c]);

    const T sum = relax_limited(k[a + 2 * b] + k[a + 2 * c], rates.keep_sum);
    const T difference = relax_limited(k[a + 2 * b] - k[a + 2 * c], rates.keep_difference);
    after[a + 2 * b] = sum + difference;
    after[a + 2 * c] = sum - difference;

    after[2 * a + 2 * b] = rates.fourth_normal * (strain[axis] + strain[(axis + 1) % 3]);
    after[2 * a + b + c] = rates.fourth_shear * k[b + c];
  }
  const auto [x, y, z] = turn(0);
  after[x + y + z] = relax_limited(k[x + y + z], rates.keep_triple);
  return after;
}

/// What a cell sends out. Solid cells send zeros.
template <class T>
LBM_INLINE Moments<T> emit(const Cumulants<T>& k, const Local<T>& local, std::uint32_t solid) {
  return to_moments(collide(k, local), solid);
}

/// A bit for each lane whose state no flow can reach: not a number, supersonic, or off by half its density.
template <class T>
LBM_INLINE std::uint32_t has_blown_up(const Cumulants<T>& k) {
  T size = k.density_excess() * k.density_excess();
  LBM_UNROLL
  for (int axis = 0; axis < 3; ++axis) size = fma(k.velocity(axis), k.velocity(axis), size);
  return not_below(size, T(1.0 / 3));
}

}  // namespace lbm
