// What a formula may ask of its number type, for float and double. cpu/lanes.hpp answers the same for a
// vector of cells. Contraction is off in the whole project, so a cell's result depends only on the `fma`
// calls that are written out, and not on where in a loop or a launch the cell falls.
#pragma once

#include <array>
#include <cmath>
#include <concepts>
#include <cstdint>
#include <cstring>

#if defined(__CUDACC__)
#define LBM_INLINE __host__ __device__ __forceinline__
#define LBM_INLINE_LAMBDA
#define LBM_OUTLINE __host__ __device__ __noinline__
#else
#define LBM_INLINE [[gnu::always_inline]] inline
// For a large lambda outside a template on the Machine, which instruction sets would otherwise share.
#define LBM_INLINE_LAMBDA __attribute__((always_inline))
// For what would be repeated many times. It must be a template on the Machine, or instruction sets would
// share it.
#define LBM_OUTLINE [[gnu::noinline]]
#endif

#if defined(__CUDA_ARCH__) || defined(__clang__)
#define LBM_UNROLL _Pragma("unroll")
#define LBM_ROLLED _Pragma("unroll 1")
#elif defined(__CUDACC__)
#define LBM_UNROLL
#define LBM_ROLLED
#else
#define LBM_UNROLL _Pragma("GCC unroll 27")
#define LBM_ROLLED _Pragma("GCC unroll 1")
#endif

namespace lbm {

/// A count of cells or an offset into a field. 27 x 450^3 is already past 32 bits.
using Index = std::int64_t;

template <class T>
using Triple = std::array<T, 3>;

template <class T>
LBM_INLINE constexpr T lesser(T a, T b) {
#if defined(__CUDA_ARCH__)
  if constexpr (std::same_as<T, float>) return ::fminf(a, b);
#endif
  return b < a ? b : a;
}

template <class T>
LBM_INLINE constexpr T ceil_div(T value, T divisor) {
  return (value + divisor - 1) / divisor;
}

template <class T>
LBM_INLINE constexpr T round_up(T value, T multiple) {
  return ceil_div(value, multiple) * multiple;
}

LBM_INLINE int count_bits(std::uint32_t bits) {
#if defined(__CUDA_ARCH__)
  return __popc(bits);
#else
  return __builtin_popcount(bits);
#endif
}

/// std::bit_cast, which CUDA lacks.
template <class To, class From>
LBM_INLINE To same_bits(const From& from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  std::memcpy(static_cast<void*>(&to), &from, sizeof to);
  return to;
}

template <std::floating_point T>
LBM_INLINE T fma(T a, T b, T c) {
#if defined(__CUDA_ARCH__) || defined(__FMA__) || defined(__ARM_FEATURE_FMA)
  if constexpr (std::same_as<T, float>) return ::fmaf(a, b, c);
  return ::fma(a, b, c);
#else
  return a * b + c;
#endif
}

template <std::floating_point T>
LBM_INLINE T abs(T a) {
  if constexpr (std::same_as<T, float>) return ::fabsf(a);
  return ::fabs(a);
}

template <std::floating_point T>
LBM_INLINE T greater(T a, T b) {
#if defined(__CUDA_ARCH__)
  return ::fmax(a, b);
#else
  return a > b ? a : b;
#endif
}

template <std::floating_point T>
LBM_INLINE T square_root(T a) {
#if defined(__CUDA_ARCH__)
  if constexpr (std::same_as<T, float>) {
    float result;
    asm("sqrt.approx.ftz.f32 %0, %1;" : "=f"(result) : "f"(a));
    return result;
  }
#endif
  if constexpr (std::same_as<T, float>) return ::sqrtf(a);
  return ::sqrt(a);
}

inline constexpr std::uint32_t float_exponent_bits = 0x7f800000;

/// The greatest power of two that is not above a positive number.
LBM_INLINE float power_of_two_below(float a) {
  return same_bits<float>(same_bits<std::uint32_t>(a) & float_exponent_bits);
}

enum class Half : std::uint8_t { lower, upper };

/// The float whose lower 16 bits are one half of `a`'s, and whose upper 16 are one half of `b`'s.
LBM_INLINE float splice(float a, Half of_a, float b, Half of_b) {
  const auto low = same_bits<std::uint32_t>(a);
  const auto high = same_bits<std::uint32_t>(b);
#if defined(__CUDA_ARCH__)
  return same_bits<float>(
      __byte_perm(low, high, (of_a == Half::upper ? 0x32 : 0x10) | (of_b == Half::upper ? 0x7600 : 0x5400)));
#else
  return same_bits<float>((of_a == Half::upper ? low >> 16U : low & 0xffffU) |
                          (of_b == Half::upper ? high & 0xffff0000U : high << 16U));
#endif
}

/// 1 / a, to within one unit in the last place.
template <std::floating_point T>
LBM_INLINE T reciprocal(T a) {
#if defined(__CUDA_ARCH__)
  if constexpr (std::same_as<T, float>) {
    float result;
    asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(result) : "f"(a));
    return result;
  }
#endif
  return T(1) / a;
}

/// The number of cells that one T holds.
template <class T>
inline constexpr int lane_count = 1;

/// The number type of one of them.
template <class T>
using RealOf = std::conditional_t<sizeof(T) / lane_count<T> == sizeof(float), float, double>;

/// One cell's share of a value.
template <std::floating_point T>
LBM_INLINE T lane(const T& value, int /*lane*/) {
  return value;
}

template <std::floating_point T>
LBM_INLINE void set_lane(T& value, int /*lane*/, T share) {
  value = share;
}

/// Zero in each lane whose bit is set.
template <std::floating_point T>
LBM_INLINE T zero_where(std::uint32_t bits, T value) {
  return (bits & 1U) != 0 ? T(0) : value;
}

/// A bit for each lane that is at or above the limit, or not a number.
template <std::floating_point T>
LBM_INLINE std::uint32_t not_below(T value, T limit) {
  return value < limit ? 0U : 1U;
}

/// The offsets of unrelated cells, one for each lane.
template <class T>
using Scattered = std::array<Index, lane_count<T>>;

/// Starts to bring memory into the nearest cache.
LBM_INLINE void prefetch(const void* address) {
#if defined(__CUDA_ARCH__)
  asm volatile("prefetch.global.L1 [%0];" ::"l"(address));
#else
  __builtin_prefetch(address);
#endif
}

/// An entry of a table that no running kernel writes. A GPU loads it at once and in wide pieces; left to its
/// compiler, each member would be loaded where it is used, and touch as many cache lines as there are
/// threads.
template <class T>
LBM_INLINE decltype(auto) read_entry(const T* entry) {
#if defined(__CUDA_ARCH__)
  using Piece =
      std::conditional_t<alignof(T) == 16, uint4,
                         std::conditional_t<alignof(T) == 8, uint2,
                                            std::conditional_t<alignof(T) == 4, unsigned, unsigned short>>>;
  std::array<Piece, sizeof(T) / sizeof(Piece)> pieces;
  LBM_UNROLL
  for (std::size_t n = 0; n < pieces.size(); ++n)
    pieces[n] = __ldg(reinterpret_cast<const Piece*>(entry) + n);
  return same_bits<T>(pieces);
#else
  return (*entry);
#endif
}

/// Reads consecutive cells.
template <std::floating_point T>
LBM_INLINE void read(T& value, const T* array, Index offset) {
  value = array[offset];
}

template <std::floating_point T>
LBM_INLINE void write(T value, T* array, Index offset) {
  array[offset] = value;
}

/// The same for an array of floats, whatever the precision of T.
template <class T>
LBM_INLINE T read_floats(const float* array, Index offset) {
  T value(0);
  if constexpr (std::same_as<RealOf<T>, float>) {
    read(value, array, offset);
  } else {
    for (int l = 0; l < lane_count<T>; ++l) set_lane(value, l, double{array[offset + l]});
  }
  return value;
}

template <class T>
LBM_INLINE void write_floats(T value, float* array, Index offset) {
  if constexpr (std::same_as<RealOf<T>, float>) {
    write(value, array, offset);
  } else {
    for (int l = 0; l < lane_count<T>; ++l) array[offset + l] = static_cast<float>(lane(value, l));
  }
}

/// Reads unrelated cells.
template <class T, class Real>
LBM_INLINE void read(T& value, const Real* array, const Scattered<T>& offsets) {
  for (int l = 0; l < lane_count<T>; ++l) set_lane(value, l, array[offsets[l]]);
}

}  // namespace lbm
