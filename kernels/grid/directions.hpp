// The D3Q27 velocity set, as D1Q3 three times over.
#pragma once

#include "kernels/base/number.hpp"

namespace lbm {

inline constexpr int direction_count = 27;
inline constexpr int rest_direction = 13;
inline constexpr double sound_speed = 0.57735026918962576;

/// How far apart neighbours along an axis lie in a list of 27: entry (a, b, c) is at a + 3 b + 9 c.
LBM_INLINE constexpr int place_value(int axis) { return axis == 0 ? 1 : axis == 1 ? 3 : 9; }

/// 0, 1 or 2: the place of an entry along an axis.
LBM_INLINE constexpr int digit(int entry, int axis) { return entry / place_value(axis) % 3; }

/// -1, 0 or 1: a direction's velocity along an axis.
LBM_INLINE constexpr int component(int direction, int axis) { return digit(direction, axis) - 1; }

LBM_INLINE constexpr int direction_of(const Triple<int>& velocity) {
  return rest_direction + velocity[0] + 3 * velocity[1] + 9 * velocity[2];
}

LBM_INLINE constexpr int opposite(int direction) { return direction_count - 1 - direction; }

/// The direction that points straight along an axis; `sign` is -1 or 1.
LBM_INLINE constexpr int along(int axis, int sign) { return rest_direction + sign * place_value(axis); }

/// The number of axes along which a direction moves: 1 to a face, 2 to an edge, 3 to a corner.
LBM_INLINE constexpr int moving_axes(int direction) {
  int count = 0;
  for (int axis = 0; axis < 3; ++axis) count += component(direction, axis) != 0 ? 1 : 0;
  return count;
}

LBM_INLINE constexpr double weight(int direction) { return 8.0 / 27 / (1 << (2 * moving_axes(direction))); }

/// A set of directions, a bit for each.
using Directions = std::uint32_t;

LBM_INLINE constexpr Directions bit(int direction) { return Directions{1} << direction; }

LBM_INLINE constexpr bool contains(Directions set, int direction) { return (set & bit(direction)) != 0; }

/// Visits some directions in order. A GPU needs constant indices, or its arrays would leave the registers;
/// unrolled in the same way, this would take a CPU's compiler minutes.
template <class Visit>
LBM_INLINE void for_each_link(Directions some, const Visit& visit) {
#if defined(__CUDA_ARCH__)
  LBM_UNROLL
  for (int i = 0; i < direction_count; ++i) {
    if (i != rest_direction && contains(some, i)) visit(i);
  }
#else
  for (; some != 0; some &= some - 1) visit(count_bits((some & -some) - 1));
#endif
}

}  // namespace lbm
