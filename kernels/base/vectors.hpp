// Vectors of three numbers, for code that also runs on a GPU.
#pragma once

#include "kernels/base/number.hpp"

namespace lbm {

template <class T>
LBM_INLINE T inner_product(const Triple<float>& a, const Triple<T>& b) {
  return fma(T(a[0]), b[0], fma(T(a[1]), b[1], T(a[2]) * b[2]));
}

template <class T>
LBM_INLINE Triple<T> cross_product(const Triple<float>& a, const Triple<T>& b) {
  return {fma(T(a[1]), b[2], T(-a[2]) * b[1]), fma(T(a[2]), b[0], T(-a[0]) * b[2]),
          fma(T(a[0]), b[1], T(-a[1]) * b[0])};
}

LBM_INLINE float size_of(const Triple<float>& a) { return square_root(inner_product(a, a)); }

/// Anticlockwise, by the angle of this cosine and sine.
LBM_INLINE Triple<double> turned_about_z(const Triple<double>& v, double cosine, double sine) {
  return cosine == 1 ? v : Triple<double>{cosine * v[0] - sine * v[1], sine * v[0] + cosine * v[1], v[2]};
}

}  // namespace lbm
