// A cell's state in 14 words. The collision reads only the 17 cumulants up to third order, so they are the
// whole state. Density, velocity and stress stay floats. The seven of third order, which are small and
// short-lived, become 16-bit integers that share one exponent. Half-precision numbers take the same room but
// are 16 times coarser, which shows in thin shear layers.
#pragma once

#include "kernels/flow/moments.hpp"

namespace lbm {

inline constexpr int float_count = 10;
inline constexpr int short_count = 7;
inline constexpr int kept_count = float_count + short_count;
inline constexpr int word_count = 14;

/// All zeros is the rest state.
template <class T>
using Words = std::array<T, word_count>;

/// The n-th of the kept entries: the floats, then the third order.
LBM_INLINE constexpr int kept_entry(int n) {
  constexpr std::array<int, kept_count> entries{0, 1, 3, 9, 2, 6, 18, 4, 10, 12, 5, 7, 11, 13, 15, 19, 21};
  return entries[n];
}

/// Adding a large enough bias does the rounding: the sums all have the bias's upper 16 bits, and hold the
/// integer in their lower 16. Six of them are paired up, and the last is kept whole.
template <class T>
LBM_INLINE Words<T> pack(const Cumulants<T>& k) {
  Words<T> words;
  LBM_UNROLL
  for (int n = 0; n < float_count; ++n) words[n] = k[kept_entry(n)];

  const auto third = [&](int n) { return k[kept_entry(float_count + n)]; };
  T largest = abs(third(0));
  LBM_UNROLL
  for (int n = 1; n < short_count; ++n) largest = greater(largest, abs(third(n)));
  // The bias's lower half is 0x8000, and spans twice the largest value even if that rounds up.
  const T bias = power_of_two_below(largest * T(1 + 0x1p-14)) * T(0x1p9 + 2);
  LBM_UNROLL
  for (int pair = 0; pair < short_count / 2; ++pair) {
    words[float_count + pair] =
        splice(third(2 * pair) + bias, Half::lower, third(2 * pair + 1) + bias, Half::lower);
  }
  words.back() = third(short_count - 1) + bias;
  return words;
}

template <class T>
LBM_INLINE Cumulants<T> unpack(const Words<T>& words) {
  Cumulants<T> k{};
  LBM_UNROLL
  for (int n = 0; n < float_count; ++n) k[kept_entry(n)] = words[n];

  const T bias = power_of_two_below(words.back()) * T(1 + 0x1p-8);
  LBM_UNROLL
  for (int n = 0; n + 1 < short_count; ++n) {
    const Half half = n % 2 == 0 ? Half::lower : Half::upper;
    k[kept_entry(float_count + n)] = splice(words[float_count + n / 2], half, bias, Half::upper) - bias;
  }
  k[kept_entry(kept_count - 1)] = words.back() - bias;
  return k;
}

}  // namespace lbm
