// Where a level meets the next finer one. Populations are handed over link by link, with no overlap: each
// coarse link carries parcels, one for each child of its cell, and those that reach the fine level enter its
// ports (Rohde, Kandhai, Derksen and van den Akker 2006; Chen and others 2006). That keeps mass and momentum.
// docs/method.md has the equations.
#pragma once

#include <cstdint>

#include "kernels/grid/grid.hpp"
#include "kernels/refinement/strands.hpp"

namespace lbm {

/// A fine cell with ports: uncut links from the coarser level's places.
struct alignas(16) BorderCell {
  static constexpr std::uint32_t no_reflections = ~0U;

  Index offset;
  /// The directions in which populations arrive through them.
  Directions ports;
  /// Near a wall: where the reflections of its ports begin, two for each, in order of direction.
  std::uint32_t first_reflection = no_reflections;
};

/// A coarse cell whose links serve ports.
struct alignas(8) RimCell {
  static constexpr std::uint32_t none = ~0U;
  static constexpr std::uint32_t mirrored = none - 1;

  Index offset;
  Directions links;
  /// Its number among the rim cells that have cut links.
  std::uint32_t walled = none;
  /// By face, the samples from which its slopes are taken.
  std::array<std::uint32_t, face_count> neighbours;
};

struct alignas(8) RimLink {
  enum class End : std::uint8_t { in_fine, in_coarse, at_wall };

  /// Its cell's place in the list.
  std::uint32_t cell, first_parcel;
  std::uint8_t direction;
  End end;
  std::uint8_t parcels = 0;
  /// Of a link that passes the fine level: how many more parcels its reverse has. So much of it bounces back.
  std::uint8_t bounced = 0;
  /// Of the same: the number of its reverse.
  std::uint32_t reverse = 0;
  /// Of a link that ends in the fine level: the sums of its parcels' offsets and delays, in quarters.
  std::array<std::int16_t, 4> sums{};
};

/// The port that a parcel enters in one of the two fine steps.
struct ParcelTarget {
  std::uint32_t port : 30;
  std::uint32_t half : 1;
  /// Whether the link gets what leaves the port in that same step, and not in the other.
  std::uint32_t returns_at_once : 1;

  LBM_INLINE int returning_half() const { return static_cast<int>(returns_at_once != 0 ? half : 1U - half); }
};

/// Where a parcel starts, from the centre of its rim cell in quarters of that cell; and whether it bounces on
/// its way.
struct ParcelStart {
  std::int16_t x : 5, y : 5, z : 5;
  std::uint16_t bounces : 1;
};

/// All that the two levels hand each other is one array, of numbers in the flow's precision. This gives their
/// places.
struct InterfaceSlots {
  /// The density less one, and the velocity.
  static constexpr int per_sample = 4;

  Index ports = 0, links = 0, rim_cells = 0, samples = 0, walled_cells = 0;

  /// What enters a port and what leaves it, in each of the two fine steps.
  LBM_INLINE Index entering(int half, Index port) const { return half * ports + port; }
  LBM_INLINE Index leaving(int half, Index port) const { return (2 + half) * ports + port; }
  /// What a link gives back to its own cell, and what it withholds from the cell at its end.
  LBM_INLINE Index kept(Index link) const { return 4 * ports + link; }
  LBM_INLINE Index withheld(Index link) const { return kept(links) + link; }
  /// What its cell sends along it; and after the fine steps, all that the cell gets back.
  LBM_INLINE Index carried(Index link) const { return withheld(links) + link; }
  /// Of a rim cell: the slopes of a sample's numbers along an axis, and its velocity.
  LBM_INLINE Index slope(int axis, int n, Index cell) const {
    return carried(links) + (per_sample * axis + n) * rim_cells + cell;
  }
  LBM_INLINE Index velocity(int axis, Index cell) const { return slope(3, axis, cell); }
  LBM_INLINE Index sample(Index number) const { return velocity(3, 0) + per_sample * number; }
  LBM_INLINE Index wall_term(Index walled, int direction) const {
    return sample(samples) + direction_count * walled + direction;
  }
  LBM_INLINE Index count() const { return wall_term(walled_cells, 0); }
};

/// Where a coarse link's parcels fill the share t of its section: the junction of two pipes of those areas.
template <class T>
LBM_INLINE T junction_reflection(T share) {
  return (T(1) - share) / (T(1) + share);
}

/// A port that no coarse cell serves. It bounces back, and so stands for a wall that lies just beyond it.
struct ClosedPort {
  std::uint32_t port;
  std::uint16_t patch;
  std::uint8_t direction;
  /// The coarse one that holds its cell, in the whole grid.
  Cell parent;
};

}  // namespace lbm
