#pragma once

#include "kernels/grid/cell_map.hpp"

namespace lbm {

/// What kind of cells a group holds, a bit for each.
struct alignas(8) CellGroup {
  std::uint16_t solid = 0;
  std::uint16_t boundary = 0;
  /// The number of its first boundary cell among all of them: those with cut links, or at another level.
  std::uint32_t first_boundary = 0;

  /// That of the first boundary cell at or after a place in the group.
  LBM_INLINE std::uint32_t boundary_number(int place) const {
    return first_boundary + count_bits(boundary & ((1U << place) - 1));
  }
};

struct CellMask {
  const CellGroup* groups;

  /// The cell's bit is the lowest, and those of the rest of its group follow.
  LBM_INLINE std::uint32_t solid(Index offset) const {
    return groups[group_of(offset)].solid >> place_in_group(offset);
  }

  /// Scattered cells come from lists of air cells.
  template <std::size_t Count>
  LBM_INLINE std::uint32_t solid(const std::array<Index, Count>& /*offsets*/) const {
    return 0;
  }

  LBM_INLINE std::uint32_t boundary_number(Index offset) const {
    return groups[group_of(offset)].boundary_number(place_in_group(offset));
  }
  LBM_INLINE bool is_solid(Index offset) const { return (solid(offset) & 1U) != 0; }
};

/// One buffer of a flow. Only a layout's view (layouts/) knows what the bytes mean, and each device has a
/// sweep for each view. A view offers:
///
/// - `bytes(cells)`, `cell_bytes` and `correction_bytes`: the memory that it takes.
/// - `load<T>(where)` and `store(offset, cumulants)`: the 17 cumulants before collision. Solids are at rest.
/// - `record(offset)` and `restore(offset, record)`: a cell's `Record`, bit for bit (records.hpp).
/// - `look_ahead(offset)`: a hint that the cells after this one will be loaded.
/// - `populations(offset)`: all 27, before collision.
/// - `correct(where, count, change, repeated)`: adds populations to what the sweep brings to `count` boundary
///   cells. `repeated` has a bit for each of them that has been corrected in this step already.
struct Field {
  void* data;
  CellMask mask;
  CellMap cells;
  /// `correction_bytes` for each boundary cell, in whole groups.
  void* corrections = nullptr;
};

}  // namespace lbm
