#pragma once

#include "kernels/cuda/launch.cuh"
#include "kernels/layouts/distributions.hpp"

namespace lbm::cuda {

/// Two such blocks fit a multiprocessor's registers, and one's exchange fits 48 KiB of shared memory.
template <class Real>
inline constexpr int largest_row_block = 2048 / sizeof(Real);

/// A block collides a stretch of one or more rows and pushes the result. The shift in x goes through shared
/// memory, so that the stores are aligned; only what leaves the stretch is written to its place singly.
///
/// Its threads are so short-lived that their arithmetic of addresses counts. So it is also compiled for a
/// dense map whose tiles take all places, which needs neither the list nor the table.
template <class Real, bool General, bool Dense, bool Listed>
__global__ void __launch_bounds__(largest_row_block<Real>, 2)
    sweep_distributions(const Index first_block, const Sweep sweep) {
  __shared__ Real shifted[2][9][largest_row_block<Real>];
  const TileLattice& places = sweep.tiles.lattice;
  const Box tile = Listed ? sweep.tiles.boxes[first_block + blockIdx.x]
                          : places.tile(blockIdx.x, blockIdx.y, places.rows.z_begin + blockIdx.z);
  if (sweep.clock->has_stopped) return;
  const CellMap cells = Dense ? CellMap{sweep.from.cells.grid} : sweep.from.cells;
  const Field from{sweep.from.data, sweep.from.mask, cells};
  const Field to{sweep.to.data, sweep.to.mask, cells};
  const Grid& grid = cells.grid;
  const int begin = tile.begin[0];
  const int x = begin + threadIdx.x;
  const Cell start{0, tile.begin[1] + static_cast<int>(threadIdx.y), tile.begin[2]};
  const bool in_row = x < grid.pitch() && start[1] < tile.end[1];
  const bool is_cell = in_row && x < grid.cells[0];
  const int slot_of_row = static_cast<int>(threadIdx.y * blockDim.x) - begin;
  const auto in_stretch = [&](int position) { return static_cast<unsigned>(position - begin) < blockDim.x; };
  const Index stride = Distributions<Real>::stride(cells);

  Populations<Real> f{};
  if (is_cell) {
    const Index offset = cells.row_if<Dense>(start[1], start[2]).offset(x);
    const Cumulants<Real> state = Distributions<Real>(from).load(offset);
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
          const RowTarget<Real> target = row_target<Real, Dense>(to, start, line);
          const Index at = target.row.offset(hop.position);
          if (Dense || !cells.is_void(at))
            target.array[hop.velocity * stride + at] = target.survives ? value : Real(0);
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
    const RowTarget<Real> target = row_target<Real, Dense>(to, start, line);
    const Index at = target.row.offset(x);
    if (!Dense && cells.is_void(at)) continue;
    const bool live = is_cell && target.survives;
    if (from_above) target.array[at - stride] = live ? shifted[0][line][slot_of_row + x] : Real(0);
    target.array[at] = live ? f[3 * line + 1] : Real(0);
    if (from_below) target.array[at + stride] = live ? shifted[1][line][slot_of_row + x] : Real(0);
  }
}

template <class Real>
struct Sweeper<Distributions<Real>> {
  /// Long stretches have the fewest ends, and short ones follow the air.
  static TileShape tile_shape(const CellMap& cells, int /*rows*/, const Queue& queue) {
    constexpr int smallest_block = 128;
    const int longest =
        std::min(cells.is_dense() ? largest_row_block<Real> : warp_size, queue.most_threads_per_block);
    const int pitch = cells.grid.pitch();
    const int length = round_up(ceil_div(pitch, ceil_div(pitch, longest)), group_size);
    return {.width = length, .height = ceil_div(smallest_block, length), .sweeps_solid_rim = true};
  }

  template <bool General, bool Dense>
  static void launch(const Sweep& sweep, const Queue& queue) {
    const dim3 threads(sweep.tiles.shape.width, sweep.tiles.shape.height);
    const TileLattice& places = sweep.tiles.lattice;
    const dim3 all(places.columns, places.bands, places.rows.z_end - places.rows.z_begin);
    constexpr unsigned most_along_y_or_z = 65535;
    if (Dense && sweep.tiles.count == Index{all.x} * all.y * all.z &&
        std::max(all.y, all.z) <= most_along_y_or_z)
      return launch_grid(sweep_distributions<Real, General, true, false>, 0, all, threads, 0, queue, sweep);
    launch_blocks(sweep_distributions<Real, General, Dense, true>, sweep.tiles.count, threads, 0, queue,
                  sweep);
  }
};

}  // namespace lbm::cuda
