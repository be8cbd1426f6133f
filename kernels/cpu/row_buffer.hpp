// What the CPU's two sweeps share.
#pragma once

#include "kernels/cpu/lanes.hpp"
#include "kernels/cpu/threads.hpp"
#include "kernels/kernels.hpp"

namespace lbm::LBM_ISA {

template <class View>
struct Sweeper;

/// A larger field is written past the caches, which saves reading what is about to be overwritten.
inline constexpr Index largest_cached_field = Index{8} << 20;

/// The 27 values that each cell of a row sends out, split along x. Read back, they have streamed along x.
template <class Real>
class RowBuffer {
 public:
  static Index bytes(const Grid& grid) { return direction_count * pitch_for(grid) * Index{sizeof(Real)}; }

  RowBuffer(const Grid& grid, char* memory)
      : data_(reinterpret_cast<Real*>(memory) + margin), pitch_(pitch_for(grid)) {}

  LBM_INLINE void put(int x, const std::array<Lanes<Real>, direction_count>& values) {
    LBM_UNROLL
    for (int i = 0; i < direction_count; ++i) write(values[i], data_, i * pitch_ + x);
  }

  /// Puts what leaves at either end of the row where it enters again.
  LBM_INLINE void close_ends(const Grid& grid) {
    for (const int c : {-1, 1}) {
      const int end = c < 0 ? 0 : grid.cells[0] - 1;
      const Hop hop = grid.hop(0, end, c);
      for (int line = 0; line < 9; ++line) {
        Real* resting = data_ + (3 * line + 1) * pitch_;
        resting[hop.velocity * pitch_ + hop.position - hop.velocity] =
            hop.survives ? resting[c * pitch_ + end] : 0;
      }
    }
  }

  /// Entry i as it arrives at each cell of the row.
  LBM_INLINE const Real* arriving(int i) const { return data_ + i * pitch_ - component(i, 0); }

 private:
  static constexpr int margin = Grid::row_alignment;

  /// An odd number of cache lines, so that the 27 rows do not share cache sets.
  static Index pitch_for(const Grid& grid) { return (grid.pitch() + 2 * margin) | Grid::row_alignment; }

  Real* data_;
  Index pitch_;
};

}  // namespace lbm::LBM_ISA
