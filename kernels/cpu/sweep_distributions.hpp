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

  static TileShape tile_shape(const CellMap& /*cells*/, int /*rows*/, const Queue& /*queue*/) {
    return {.width = 0, .height = 1, .sweeps_solid_rim = true};
  }

  template <bool General>
  static void launch(const Sweep& sweep, const Queue& queue) {
    if (sweep.clock->has_stopped) return;
    constexpr Index least_rows = 32;
    share_out(sweep.tiles.count, least_rows, queue.threads, [&](int thread, Index begin, Index end) {
      const RowBuffer<Real> buffer(sweep.from.cells.grid,
                                   queue.scratch + thread * queue.scratch_bytes_per_thread);
      for (Index tile = begin; tile < end; ++tile) {
        const Cell start = sweep.tiles.boxes[tile].begin;
        buffer.template collide<Distributions<Real>, General>(sweep, start[1], start[2]);
        sweep.to.cells.is_dense() ? stream_row<true>(sweep, start, buffer)
                                  : stream_row<false>(sweep, start, buffer);
      }
      hwy::FlushStream();
    });
  }

 private:
  template <bool Dense>
  static void stream_row(const Sweep& sweep, const Cell& start, const RowBuffer<Real>& buffer) {
    const CellMap& cells = sweep.to.cells;
    const Index stride = Distributions<Real>::stride(cells);
    const bool through = Distributions<Real>::bytes(cells) > largest_cached_field;
    for (int line = 0; line < 9; ++line) {
      const RowTarget<Real> target = row_target<Real, Dense>(sweep.to, start, line);
      for (const CellRun run : sweep.near_air.in_row(start[1], start[2])) {
        const int length = Dense ? run.end - run.begin : group_size;
        for (int x = run.begin; x < run.end; x += length) {
          const Index at = target.row.offset(x);
          for (int c = -1; c <= 1 && !cells.is_void(at); ++c)
            copy_row(buffer.arriving(3 * line + 1 + c) + x, target.array + c * stride + at, length,
                     target.survives, through);
        }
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
