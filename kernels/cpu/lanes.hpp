// A vector of cells as a number type (number.hpp), on the widest instructions that this file is compiled for.
#pragma once

#include <cstring>

#include <hwy/cache_control.h>
#include <hwy/highway.h>

#include "kernels/base/number.hpp"

namespace lbm::LBM_ISA {

namespace simd = hwy::HWY_NAMESPACE;

template <class Real>
struct Lanes {
  using Tag = simd::ScalableTag<Real>;
  using Bits = simd::RebindToUnsigned<Tag>;
  using Vector = simd::Vec<Tag>;
  static constexpr int count = sizeof(Vector) / sizeof(Real);

  Vector vector;

  Lanes() = default;
  LBM_INLINE explicit Lanes(Vector all) : vector(all) {}
  template <class Scalar>
  requires std::is_arithmetic_v<Scalar> LBM_INLINE explicit Lanes(Scalar each)
      : vector(simd::Set(Tag(), static_cast<Real>(each))) {}

  LBM_INLINE auto bits() const { return simd::BitCast(Bits(), vector); }

  LBM_INLINE friend Lanes operator+(Lanes a, Lanes b) { return Lanes(simd::Add(a.vector, b.vector)); }
  LBM_INLINE friend Lanes operator-(Lanes a, Lanes b) { return Lanes(simd::Sub(a.vector, b.vector)); }
  LBM_INLINE friend Lanes operator*(Lanes a, Lanes b) { return Lanes(simd::Mul(a.vector, b.vector)); }
  // The compiler folds the built-in negation into a following fma, but not Highway's exclusive or.
  LBM_INLINE friend Lanes operator-(Lanes a) { return Lanes(Vector{-a.vector.raw}); }
  LBM_INLINE friend Lanes abs(Lanes a) { return Lanes(simd::Abs(a.vector)); }
  LBM_INLINE friend Lanes square_root(Lanes a) { return Lanes(simd::Sqrt(a.vector)); }
  LBM_INLINE friend Lanes reciprocal(Lanes a) { return Lanes(simd::Div(Lanes(1).vector, a.vector)); }
  LBM_INLINE friend Lanes fma(Lanes a, Lanes b, Lanes c) {
    return Lanes(simd::MulAdd(a.vector, b.vector, c.vector));
  }

  LBM_INLINE friend Lanes lesser(Lanes a, Lanes b) { return Lanes(simd::Min(a.vector, b.vector)); }
  LBM_INLINE friend Lanes greater(Lanes a, Lanes b) { return Lanes(simd::Max(a.vector, b.vector)); }

  LBM_INLINE friend Lanes power_of_two_below(Lanes a) {
    return Lanes(simd::BitCast(Tag(), simd::And(a.bits(), simd::Set(Bits(), float_exponent_bits))));
  }

  LBM_INLINE friend Lanes splice(Lanes a, Half of_a, Lanes b, Half of_b) {
    const auto lower = simd::Set(Bits(), 0xffff);
    const auto low = of_a == Half::upper ? simd::ShiftRight<16>(a.bits()) : simd::And(lower, a.bits());
    const auto high = of_b == Half::upper ? simd::AndNot(lower, b.bits()) : simd::ShiftLeft<16>(b.bits());
    return Lanes(simd::BitCast(Tag(), simd::Or(low, high)));
  }

  LBM_INLINE friend Real lane(const Lanes& value, int l) {
    Real share;
    std::memcpy(&share, reinterpret_cast<const Real*>(&value.vector) + l, sizeof share);
    return share;
  }

  LBM_INLINE friend void set_lane(Lanes& value, int l, Real share) {
    std::memcpy(reinterpret_cast<Real*>(&value.vector) + l, &share, sizeof share);
  }

  LBM_INLINE friend Lanes zero_where(std::uint32_t bits, Lanes value) {
    const std::uint64_t padded = bits;
    const auto mask = simd::LoadMaskBits(Tag(), reinterpret_cast<const std::uint8_t*>(&padded));
    return Lanes(simd::IfThenZeroElse(mask, value.vector));
  }

  LBM_INLINE friend std::uint32_t not_below(Lanes value, Lanes limit) {
    std::uint64_t bits = 0;
    simd::StoreMaskBits(Tag(), simd::Not(simd::Lt(value.vector, limit.vector)),
                        reinterpret_cast<std::uint8_t*>(&bits));
    return static_cast<std::uint32_t>(bits);
  }

  LBM_INLINE friend void read(Lanes& value, const Real* array, Index offset) {
    value.vector = simd::LoadU(Tag(), array + offset);
  }

  LBM_INLINE friend void write(Lanes value, Real* array, Index offset) {
    simd::StoreU(value.vector, Tag(), array + offset);
  }

  /// Writes an aligned vector past the caches.
  LBM_INLINE friend void write_through(Lanes value, Real* array, Index offset) {
    simd::Stream(value.vector, Tag(), array + offset);
  }
};

}  // namespace lbm::LBM_ISA

template <class Real>
inline constexpr int lbm::lane_count<lbm::LBM_ISA::Lanes<Real>> = lbm::LBM_ISA::Lanes<Real>::count;
