#pragma once

#include "kernels/collision.hpp"

namespace lbm {

/// What the air is like. Every place that collides asks `local`, and nothing else, for its parameters.
class Medium {
 public:
  Medium() = default;
  Medium(double viscosity, const Triple<double>& acceleration)
      : double_{relaxation(viscosity), acceleration}, single_(convert<float>(double_)) {}

  template <class T>
  LBM_INLINE Local<T> local() const {
    if constexpr (sizeof(T) / lane_count<T> == sizeof(float)) return convert<T>(single_);
    return convert<T>(double_);
  }

 private:
  template <class T, class From>
  LBM_INLINE static Local<T> convert(const Local<From>& from) {
    const Relaxation<From>& r = from.rates;
    return {{T(r.deficit), T(r.keep_sum), T(r.keep_difference), T(r.keep_triple), T(r.fourth_normal),
             T(r.fourth_shear)},
            {T(from.acceleration[0]), T(from.acceleration[1]), T(from.acceleration[2])}};
  }

  // Both are kept, because converting doubles is slow on most GPUs.
  Local<double> double_{};
  Local<float> single_{};
};

}  // namespace lbm
