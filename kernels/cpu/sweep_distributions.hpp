#pragma once

#include "kernels/cpu/lanes.hpp"
#include "kernels/cpu/threads.hpp"
#include "kernels/kernels.hpp"
#include "kernels/layouts/distributions.hpp"

namespace lbm::LBM_ISA {

template <class View>
struct Sweeper;

/// Collides a row into a cached buffer, then copies each direction to its place. Writing the 27 streams one
/// after another, in whole cache lines, is what lets the stores bypass the cache.
template <class Real>
struct Sweeper<Distributions<Real>> {
  using Pack = Lanes<Real>;
  static constexpr int width = lane_count<Pack>;
  /// Room on each side of a buffered row for what enters there.
  static constexpr int margin = Grid::row_alignment;
  /// A field below this size is better left in the cache.
  static constexpr Index cached_bytes = Index{8} << 20;

  static Index buffer_pitch(const Grid& grid) { return (grid.pitch() + 2 * margin) | Grid::row_alignment; }

  static Index scratch_bytes(const Grid& grid) {
    return direction_count * buffer_pitch(grid) * Index{sizeof(Real)};
  }

  static void launch(const Sweep& sweep, const Queue& queue) {
    if (sweep.clock->has_stopped) return;
    share_out(sweep.rows.count(), queue.threads, [&](int thread, Index begin, Index end) {
      Real* buffer =
          reinterpret_cast<Real*>(queue.scratch + thread * queue.scratch_bytes_per_thread) + margin;
      for (Index row = begin; row < end; ++row) {
        const Cell start = sweep.rows.start(row);
        collide_row(sweep, start, buffer);
        stream_row(sweep, start, buffer);
      }
      hwy::FlushStream();
    });
  }

 private:
  static void collide_row(const Sweep& sweep, const Cell& start, Real* buffer) {
    const Grid& grid = sweep.from.grid;
    const Distributions<Real> from(sweep.from);
    const Local<Pack> local = sweep.medium.local<Pack>();
    const Index row = grid.offset(start);
    const Index pitch = buffer_pitch(grid);
    constexpr Index lookahead = 256 / sizeof(Real);
    for (int x = 0; x < grid.cells[0]; x += width) {
      const Index ahead = lesser(row + x + lookahead, grid.padded_count() - 1);
      LBM_UNROLL
      for (int i = 0; i < direction_count; ++i) hwy::Prefetch(from.array(i) + ahead);
      const Cumulants<Pack> state = from.template load<Pack>(row + x);
      sweep.clock->report_faults(row + x, has_blown_up(state));
      const Populations<Pack> f = emit(state, local, sweep.from.solid.bits(row + x));
      LBM_UNROLL
      for (int i = 0; i < direction_count; ++i) write(f[i], buffer, i * pitch + x);
    }
  }

  static void stream_row(const Sweep& sweep, const Cell& start, Real* buffer) {
    const Grid& grid = sweep.to.grid;
    const Index pitch = buffer_pitch(grid);
    const Index stride = Distributions<Real>::stride(grid);
    const bool through = Distributions<Real>::bytes(grid) > cached_bytes;
    for (int line = 0; line < 9; ++line) {
      Real* resting = buffer + (3 * line + 1) * pitch;
      // What leaves at either end is put where the shifted copy of its new direction will find it.
      for (const int c : {-1, 1}) {
        const int end = c < 0 ? 0 : grid.cells[0] - 1;
        const Hop hop = grid.hop(0, end, c);
        resting[hop.velocity * pitch + hop.position - hop.velocity] =
            hop.survives ? resting[c * pitch + end] : 0;
      }
      const RowTarget<Real> target = row_target<Real>(sweep.to, start, line);
      for (const int c : {-1, 0, 1}) {
        copy_row(resting + c * pitch - c, target.row + c * stride, grid.pitch(), target.survives, through);
      }
    }
  }

  LBM_INLINE static void copy_row(const Real* from, Real* to, int count, bool survives, bool through) {
    for (int x = 0; x < count; x += width) {
      Pack value(0);
      if (survives) read(value, from, x);
      if (through) {
        write_through(value, to, x);
      } else {
        write(value, to, x);
      }
    }
  }
};

}  // namespace lbm::LBM_ISA
