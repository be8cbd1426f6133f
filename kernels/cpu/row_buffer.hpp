// What the CPU's two sweeps share.
#pragma once

#include "kernels/cpu/lanes.hpp"
#include "kernels/cpu/threads.hpp"
#include "kernels/dispatch/kernels.hpp"

namespace lbm::LBM_ISA {

template <class View>
struct Sweeper;

/// A larger field is written past the caches, which saves reading what is about to be overwritten.
inline constexpr Index largest_cached_field = Index{8} << 20;

/// The populations that the cells of a row send out. Read back, they have streamed along x.
template <class Real>
class RowBuffer {
 public:
  static Index bytes(const Grid& grid) { return direction_count * pitch_for(grid) * Index{sizeof(Real)}; }

  RowBuffer(const Grid& grid, char* memory)
      : data_(reinterpret_cast<Real*>(memory) + margin), pitch_(pitch_for(grid)) {}

  /// Collides the cells of a row that are at or beside air. What the rest sends reaches only solid cells.
  template <class View, bool General>
  [[gnu::noinline]] void collide(const Sweep& sweep, int y, int z) const {
    using Pack = Lanes<Real>;
    // Copies, which the stores below cannot be taken to change.
    const RowBuffer self = *this;
    const Field from = sweep.from;
    const Medium medium = sweep.medium;
    const View view(from);
    const CellMap::Row row = from.cells.row(y, z);
    for (const CellRun run : sweep.near_air.in_row(y, z)) {
      const int end = lesser(run.end, from.cells.grid.cells[0]);
      for (int x = run.begin; x < end; x += lane_count<Pack>) {
        const Index at = row.offset(x);
        view.look_ahead(at);
        const Cumulants<Pack> state = view.template load<Pack>(at);
        sweep.clock->report_faults(at, has_blown_up(state));
        self.put(x, emit(state, medium.local_if<General, Pack>(at), from.mask.solid(at)));
      }
    }
    close_ends(from.cells.grid);
  }

  /// For a row beyond a closed side.
  void clear() const { std::memset(data_ - margin, 0, direction_count * pitch_ * sizeof(Real)); }

  /// Population i as it arrives at each cell of the row.
  LBM_INLINE const Real* arriving(int i) const { return data_ + i * pitch_ - component(i, 0); }

 private:
  static constexpr int margin = Grid::row_alignment;

  /// An odd number of cache lines, so that the 27 rows do not share cache sets.
  static Index pitch_for(const Grid& grid) { return (grid.pitch() + 2 * margin) | Grid::row_alignment; }

  /// to_populations, layer by layer, so that each value is stored before it would have to be spilled.
  LBM_INLINE void put(int x, Moments<Lanes<Real>> m) const {
    const Lanes<Real> half(0.5);
    split_along(2, m);
    LBM_UNROLL
    for (int layer = 0; layer < direction_count; layer += 9) {
      LBM_UNROLL
      for (int i = layer; i < layer + 3; ++i) line_to_populations(m[i], m[i + 3], m[i + 6], half);
      LBM_UNROLL
      for (int i = layer; i < layer + 9; i += 3) {
        line_to_populations(m[i], m[i + 1], m[i + 2], half);
        LBM_UNROLL
        for (int n = i; n < i + 3; ++n) write(m[n], data_, n * pitch_ + x);
      }
    }
  }

  /// Puts what leaves at either end of the row where it enters again.
  LBM_INLINE void close_ends(const Grid& grid) const {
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

  Real* data_;
  Index pitch_;
};

}  // namespace lbm::LBM_ISA
