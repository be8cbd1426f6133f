#pragma once

#include "kernels/grid.hpp"

namespace lbm {

/// A bit for each cell of a padded grid, set where it is solid.
struct SolidMask {
  static constexpr int word_bits = 32;

  const std::uint32_t* words;

  /// The cell's bit is the lowest, and those of the rest of its aligned vector follow.
  LBM_INLINE std::uint32_t bits(Index offset) const {
    const auto place = static_cast<std::uint64_t>(offset);
    return words[place / word_bits] >> (place % word_bits);
  }

  /// Scattered cells come from lists of air cells.
  template <std::size_t Count>
  LBM_INLINE std::uint32_t bits(const std::array<Index, Count>& /*offsets*/) const {
    return 0;
  }

  LBM_INLINE bool is_solid(Index offset) const { return (bits(offset) & 1U) != 0; }
};

/// One buffer of a flow. Only a layout's view (layouts/) knows what the bytes mean. Every view offers
///
///     bytes(grid)                   the size of a buffer
///     load<T>(where)                the 17 cumulants before collision; solid cells are at rest
///     store(offset, cumulants)
///     add(where, count, change)     adds populations to the first `count` lanes' cells
///     populations(offset)           all 27, before collision
///
/// and each device has a sweep for it.
struct Field {
  void* data;
  SolidMask solid;
  Grid grid;
};

}  // namespace lbm
