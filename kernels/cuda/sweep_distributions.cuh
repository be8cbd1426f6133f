#pragma once

#include "kernels/cuda/launch.cuh"
#include "kernels/layouts/distributions.hpp"

namespace lbm::cuda {

/// Two such blocks fit a multiprocessor's registers, and one's exchange fits 48 KiB of shared memory.
template <class Real>
inline constexpr int largest_row_block = 2048 / sizeof(Real);

/// A block collides a stretch of one or more rows and pushes the result. The shift in x goes through shared
/// memory, so that the stores are aligned; only what leaves the stretch is written to its place singly.
template <class Real, bool General>
__global__ void __launch_bounds__(largest_row_block<Real>, 2)
    sweep_distributions(const Triple<Index> first_block, const Sweep sweep) {
  __shared__ Real shifted[2][9][largest_row_block<Real>];
  if (sweep.clock->has_stopped) return;
  const Grid& grid = sweep.from.grid;
  const int begin = static_cast<int>(first_block[0] + blockIdx.x) * blockDim.x;
  const int x = begin + threadIdx.x;
  const Cell start{
      0, sweep.rows.y_begin + static_cast<int>((first_block[1] + blockIdx.y) * blockDim.y + threadIdx.y),
      sweep.rows.z_begin + static_cast<int>(first_block[2] + blockIdx.z)};
  const bool in_row = x < grid.pitch() && start[1] < sweep.rows.y_end;
  const bool is_cell = in_row && x < grid.cells[0];
  const int slot_of_row = static_cast<int>(threadIdx.y * blockDim.x) - begin;
  const auto in_stretch = [&](int position) { return static_cast<unsigned>(position - begin) < blockDim.x; };
  const Index stride = Distributions<Real>::stride(grid);

  Populations<Real> f{};
  if (is_cell) {
    const Index offset = grid.offset(start) + x;
    const Cumulants<Real> state = Distributions<Real>(sweep.from).load(offset);
    sweep.clock->report_faults(offset, has_blown_up(state));
    f = to_populations(
        emit(state, sweep.medium.local_if<General, Real>(offset), sweep.from.mask.solid(offset)));
    LBM_UNROLL
    for (int c = -1; c <= 1; c += 2) {
      const Hop hop = grid.hop(0, x, c);
      LBM_UNROLL
      for (int line = 0; line < 9; ++line) {
        const Real value = hop.survives ? f[3 * line + 1 + c] : Real(0);
        if (in_stretch(hop.position)) {
          shifted[hop.velocity > 0][line][slot_of_row + hop.position] = value;
        } else {
          const RowTarget<Real> target = row_target<Real>(sweep.to, start, line);
          target.row[hop.velocity * stride + hop.position] = target.survives ? value : Real(0);
        }
      }
    }
  }
  __syncthreads();
  if (!in_row) return;

  // The padding is written too: a cache line that is written in part must first be read.
  const bool from_below = !is_cell || in_stretch(grid.hop(0, x, -1).position);
  const bool from_above = !is_cell || in_stretch(grid.hop(0, x, 1).position);
  LBM_UNROLL
  for (int line = 0; line < 9; ++line) {
    const RowTarget<Real> target = row_target<Real>(sweep.to, start, line);
    const bool live = is_cell && target.survives;
    if (from_above) target.row[x - stride] = live ? shifted[0][line][slot_of_row + x] : Real(0);
    target.row[x] = live ? f[3 * line + 1] : Real(0);
    if (from_below) target.row[x + stride] = live ? shifted[1][line][slot_of_row + x] : Real(0);
  }
}

template <class Real>
struct Sweeper<Distributions<Real>> {
  template <bool General>
  static void launch(const Sweep& sweep, const Queue& queue) {
    constexpr int smallest_block = 128;
    const int largest_block = std::min(largest_row_block<Real>, queue.most_threads_per_block);
    const int pitch = sweep.from.grid.pitch();
    const int stretches = ceil_div(pitch, largest_block);
    const int length = round_up(ceil_div(pitch, stretches), Grid::row_alignment);
    const int rows = ceil_div(smallest_block, length);
    const Triple<Index> blocks{ceil_div(pitch, length), ceil_div(sweep.rows.height(), rows),
                               sweep.rows.z_end - sweep.rows.z_begin};
    launch_blocks(sweep_distributions<Real, General>, blocks, dim3(length, rows), 0, queue, sweep);
  }
};

}  // namespace lbm::cuda
