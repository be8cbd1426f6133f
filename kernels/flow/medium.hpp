#pragma once

#include "kernels/flow/collision.hpp"

namespace lbm {

/// The medium in one cell.
struct Source {
  double viscosity;
  Triple<double> acceleration;
};

/// The acceleration outside fans and porous media.
struct BodyForce {
  Triple<double> uniform{};
  /// For each degree above the neutral temperature.
  Triple<float> buoyancy{};
  /// That of air with no buoyancy. Like `excess_temperature`, it counts from the reference temperature.
  float neutral = 0;
  /// Null without heat.
  const float* excess_temperature = nullptr;

  template <class T>
  LBM_INLINE Triple<T> at(Index offset) const {
    const T degrees =
        excess_temperature != nullptr ? read_floats<T>(excess_temperature, offset) - T(neutral) : T(0);
    return {fma(T(buoyancy[0]), degrees, T(uniform[0])), fma(T(buoyancy[1]), degrees, T(uniform[1])),
            fma(T(buoyancy[2]), degrees, T(uniform[2]))};
  }
};

/// What the air is like. Every place that collides asks this, and nothing else, for its parameters.
class Medium {
 public:
  static constexpr int numbers_per_cell = 4;

  Medium() = default;
  Medium(double viscosity, const Triple<double>& acceleration, float eddy_factor = 0)
      : Medium({relaxation(viscosity), acceleration, eddy_factor}) {}
  explicit Medium(const Local<double>& everywhere) : double_(everywhere), single_(convert<float>(double_)) {}

  /// From here on each cell has values of its own, in arrays of `stride` numbers of the flow's precision.
  /// See `relaxation` for the share of the third order.
  void vary(void* arrays, Index stride, double third_order_share) {
    most_kept_ = third_order_share * limiter_threshold;
    single_most_kept_ = static_cast<float>(most_kept_);
    arrays_ = arrays;
    stride_ = stride;
  }

  LBM_INLINE bool varies() const { return arrays_ != nullptr; }

  template <class T, class Where>
  LBM_INLINE Local<T> local(const Where& where) const {
    return varies() ? local_if<true, T>(where) : uniform<T>();
  }

  /// For callers that know `varies()` when they are compiled.
  template <bool Varies, class T, class Where>
  LBM_INLINE Local<T> local_if(const Where& where) const {
    if constexpr (Varies) return local_of(own_values<T>(where));
    return uniform<T>();
  }

  template <class T>
  LBM_INLINE Local<T> uniform() const {
    if constexpr (std::same_as<RealOf<T>, float>) return convert<T>(single_);
    return convert<T>(double_);
  }

  /// The two halves of `local` in a medium that varies, for a sweep that loads ahead.
  template <class T, class Where>
  LBM_INLINE std::array<T, numbers_per_cell> own_values(const Where& where) const {
    std::array<T, numbers_per_cell> values{};
    LBM_UNROLL
    for (int n = 0; n < numbers_per_cell; ++n) read(values[n], array<RealOf<T>>(n), where);
    return values;
  }

  template <class T>
  LBM_INLINE Local<T> local_of(const std::array<T, numbers_per_cell>& values) const {
    const T most_kept = std::same_as<RealOf<T>, float> ? T(single_most_kept_) : T(most_kept_);
    return {relaxation(values[3], most_kept), {values[0], values[1], values[2]}, single_.eddy_factor};
  }

  template <class Real>
  LBM_INLINE void set(Index offset, const Source& source) const {
    for (int axis = 0; axis < 3; ++axis)
      array<Real>(axis)[offset] = static_cast<Real>(source.acceleration[axis]);
    array<Real>(3)[offset] = static_cast<Real>(source.viscosity);
  }

  template <class T>
  LBM_INLINE void accelerate(Index offset, int axis, T acceleration) const {
    write(acceleration, array<RealOf<T>>(axis), offset);
  }

 private:
  template <class Real>
  LBM_INLINE Real* array(int n) const {
    return static_cast<Real*>(arrays_) + n * stride_;
  }

  template <class T, class From>
  LBM_INLINE static Local<T> convert(const Local<From>& from) {
    const Relaxation<From>& r = from.rates;
    return {{T(r.two_minus_omega), T(r.keep_sum), T(r.keep_difference), T(r.keep_triple), T(r.fourth_normal),
             T(r.fourth_shear)},
            {T(from.acceleration[0]), T(from.acceleration[1]), T(from.acceleration[2])},
            from.eddy_factor};
  }

  // Both are kept, because converting doubles is slow on most GPUs.
  Local<double> double_{};
  Local<float> single_{};
  double most_kept_ = 0;
  float single_most_kept_ = 0;
  void* arrays_ = nullptr;
  Index stride_ = 0;
};

}  // namespace lbm
