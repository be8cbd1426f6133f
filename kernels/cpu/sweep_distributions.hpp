#pragma once

#include "kernels/cpu/row_buffer.hpp"
#include "kernels/layouts/distributions.hpp"

namespace lbm::LBM_ISA {

/// Collides a row into a cached buffer, then copies each direction to its place. Writing the 27 streams one
/// after another, in whole cache lines, is what lets the stores bypass the cache.
template <class Real>
struct Sweeper<Distributions<Real>> {
  using Pack = Lanes<Real>;
  static constexpr int width = lane_count<Pack>;

  static Index scratch_bytes(const Grid& grid) { return RowBuffer<Real>::bytes(grid); }

  template <bool General>
  static void launch(const Sweep& sweep, const Queue& queue) {
    if (sweep.clock->has_stopped) return;
    constexpr Index least_rows = 32;
    share_out(sweep.rows.count(), least_rows, queue.threads, [&](int thread, Index begin, Index end) {
      const RowBuffer<Real> buffer(sweep.from.grid, queue.scratch + thread * queue.scratch_bytes_per_thread);
      for (Index row = begin; row < end; ++row) {
        const Cell start = sweep.rows.start(row);
        buffer.template collide<Distributions<Real>, General>(sweep, sweep.from.grid.offset(start));
        stream_row(sweep, start, buffer);
      }
      hwy::FlushStream();
    });
  }

 private:
  static void stream_row(const Sweep& sweep, const Cell& start, const RowBuffer<Real>& buffer) {
    const Grid& grid = sweep.to.grid;
    const Index stride = Distributions<Real>::stride(grid);
    const bool through = Distributions<Real>::bytes(grid) > largest_cached_field;
    for (int line = 0; line < 9; ++line) {
      const RowTarget<Real> target = row_target<Real>(sweep.to, start, line);
      for (const int c : {-1, 0, 1}) {
        copy_row(buffer.arriving(3 * line + 1 + c), target.row + c * stride, grid.pitch(), target.survives,
                 through);
      }
    }
  }

  LBM_INLINE static void copy_row(const Real* from, Real* to, int count, bool survives, bool through) {
    for (int x = 0; x < count; x += width) {
      Pack value(0);
      if (survives) read(value, from, x);
      through ? write_through(value, to, x) : write(value, to, x);
    }
  }
};

}  // namespace lbm::LBM_ISA
