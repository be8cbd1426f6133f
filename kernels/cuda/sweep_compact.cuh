// The populations never reach memory. A block takes a tile of cells with a rim of one, and marches along z.
// Streaming splits by axis: along y through shared memory, along x by shuffles within the warp that holds a
// row, and along z through registers.
#pragma once

#include "kernels/cuda/launch.cuh"
#include "kernels/cuda/quad_packing.cuh"

namespace lbm::cuda {

inline constexpr unsigned whole_warp = 0xffffffff;
inline constexpr int tile_width = warp_size - 2;
/// Two blocks of this many warps leave each thread the 96 registers that it needs, and one of them computes
/// while the other waits at its barrier. (On sm_75 the shared memory holds only one.)
inline constexpr int most_tile_rows = 10;

/// The nine values that the cells of a row send one way along y.
struct RowParcel {
  float4 first[warp_size], second[warp_size];
  float last[warp_size];

  __device__ __forceinline__ void put(int digit, const Moments<float>& m) {
    const auto at = [&](int n) { return m[line_start(1, n) + digit * place_value(1)]; };
    first[threadIdx.x] = {at(0), at(1), at(2), at(3)};
    second[threadIdx.x] = {at(4), at(5), at(6), at(7)};
    last[threadIdx.x] = at(8);
  }

  __device__ __forceinline__ void take(int digit, Moments<float>& m) const {
    const float4 a = first[threadIdx.x];
    const float4 b = second[threadIdx.x];
    const std::array<float, 9> values{a.x, a.y, a.z, a.w, b.x, b.y, b.z, b.w, last[threadIdx.x]};
    LBM_UNROLL
    for (int n = 0; n < 9; ++n) m[line_start(1, n) + digit * place_value(1)] = values[n];
  }
};

/// Planes use the two pairs in turn, so that one barrier for each plane is enough.
struct RowMail {
  RowParcel down[2], up[2];
};

__device__ __forceinline__ void stream_along_x(Moments<float>& m, bool mirrored) {
  split_along(0, m, mirrored);
  LBM_UNROLL
  for (int n = 0; n < 9; ++n) {
    const int i = line_start(0, n);
    m[i] = __shfl_down_sync(whole_warp, m[i], 1);
    m[i + 2] = __shfl_up_sync(whole_warp, m[i + 2], 1);
  }
  merge_along(0, m);
}

/// What a column of cells has sent along z that has not yet arrived.
struct Column {
  std::array<float, 9> resting{};
  /// From the last plane and the one before it, by the parity of the plane.
  std::array<std::array<float, 9>, 2> rising{};

  /// Takes a plane's moments and gives those of the plane below it.
  __device__ __forceinline__ void stream(Moments<float>& m, int parity, bool mirrored) {
    split_along(2, m, mirrored);
    LBM_UNROLL
    for (int n = 0; n < 9; ++n) {
      const float rests = m[n + 9];
      const float rises = m[n + 18];
      m[n + 9] = resting[n];
      m[n + 18] = rising[parity][n];
      rising[parity][n] = rises;
      resting[n] = rests;
    }
    merge_along(2, m);
  }
};

/// One thread's way along z, from the plane before `z_begin` to the plane at `z_end`.
template <bool General, bool Dense>
class March {
 public:
  __device__ __forceinline__ March(const Sweep& sweep, int x, int y, int z_begin, int z_end, RowMail* mail)
      : sweep_(sweep),
        mail_(mail),
        z_begin_(z_begin),
        z_end_(z_end),
        x_(sweep.from.cells.grid.image(0, x)),
        y_(sweep.from.cells.grid.image(1, y)),
        bottom_(sweep.from.cells.grid.image(2, z_begin - 1)),
        top_(sweep.from.cells.grid.image(2, z_end)),
        first_(number_of({x_.position, y_.position, 0})),
        per_layer_(number_of({0, 0, Dense ? 1 : Brick::side})),
        place_(place_in_group(x_.position)) {
    fetch(z_begin - 1);
  }

  /// For the rows of the rim, which only feed their neighbours.
  __device__ __forceinline__ void feed() {
#pragma unroll 1
    for (int z = z_begin_ - 1; z <= z_end_; ++z) send(z, (z - z_begin_ + 1) & 1);
  }

  __device__ __forceinline__ void complete(bool owns_column) {
    // Unrolled by hand, so that the parity is a constant and the column stays in the same registers.
#pragma unroll 1
    for (int z = z_begin_ - 1; z <= z_end_; z += 2) {
      complete_plane_below(z, 0, owns_column);
      if (z == z_end_) break;
      complete_plane_below(z + 1, 1, owns_column);
    }
    if (fault_plane_ >= 0) sweep_.clock->report_faults(offset_at(fault_plane_), 1);
  }

 private:
  __device__ __forceinline__ Hop image_of(int z) const {
    return z < z_begin_ ? bottom_ : z < z_end_ ? Hop{z, 1, true} : top_;
  }

  /// Of a cell's group, or in a sparse map of its brick.
  __device__ __forceinline__ std::uint32_t number_of(const Cell& cell) const {
    const CellMap& cells = sweep_.from.cells;
    return Dense ? group_of(cells.grid.offset(cell)) : cells.brick_box().number(CellMap::brick_of(cell));
  }
  __device__ __forceinline__ std::uint32_t group_at(int plane) const {
    if constexpr (Dense) return first_ + plane * per_layer_;
    const Brick* const brick = sweep_.from.cells.bricks + (first_ + plane / Brick::side * per_layer_);
    return same_bits<Brick>(__ldg(reinterpret_cast<const uint4*>(brick))).group(y_.position, plane);
  }
  __device__ __forceinline__ Index offset_at(int plane) const {
    return Index{group_at(plane)} * group_size + place_;
  }
  __device__ __forceinline__ bool is_marked(std::uint16_t bits) const { return (bits & 1U << place_) != 0; }

  __device__ __forceinline__ void fetch(int z) {
    const int plane = image_of(z).position;
    QuadPacking::get(static_cast<const QuadPacking::Group*>(sweep_.from.data)[group_at(plane)], place_,
                     next_words_);
    next_group_ = __ldg(reinterpret_cast<const uint2*>(sweep_.from.mask.groups + group_at(plane)));
    if constexpr (General) next_medium_ = sweep_.medium.own_values<float>(offset_at(plane));
  }

  /// Collides the plane that was fetched, fetches the next, and posts what leaves along y.
  __device__ __forceinline__ Moments<float> send(int z, int parity) {
    const Hop z_image = image_of(z);
    group_ = same_bits<CellGroup>(next_group_);
    const Cumulants<float> state = unpack(next_words_);
    if (has_blown_up(state) != 0) fault_plane_ = max(fault_plane_, z_image.position);
    const Cumulants<float> collided =
        collide(state, General ? sweep_.medium.local_of(next_medium_) : sweep_.medium.uniform<float>());
    fetch(z + 1);

    const bool is_empty = is_marked(group_.solid) || !(x_.survives && y_.survives && z_image.survives);
    Moments<float> m = to_moments(collided, is_empty);
    split_along(1, m, y_.velocity < 0);
    mail_->down[parity].put(0, m);
    mail_->up[parity].put(2, m);
    // Unlike __syncthreads, this may be reached by different warps at different places in the code.
    asm volatile("barrier.sync 0;" ::: "memory");
    return m;
  }

  __device__ __forceinline__ void complete_plane_below(int z, int parity, bool owns_column) {
    const CellGroup target = group_;
    if (is_marked(target.boundary)) {
      const Correction* correction = find_correction(sweep_.to, target, place_);
      prefetch(&correction->moments.front());
      prefetch(&correction->moments.back());
    }
    Moments<float> m = send(z, parity);
    mail_[1].down[parity].take(0, m);
    mail_[-1].up[parity].take(2, m);
    merge_along(1, m);
    stream_along_x(m, x_.velocity < 0);
    column_.stream(m, parity, image_of(z).velocity < 0);
    if (is_marked(target.boundary)) {
      const Correction correction = *find_correction(sweep_.to, target, place_);
      LBM_UNROLL
      for (int n = 0; n < kept_count; ++n) m[kept_entry(n)] += correction.moments[n];
    }
    const Words<float> words = pack(to_cumulants(m));
    if (z > z_begin_ && owns_column && !is_marked(target.solid)) {
      QuadPacking::put(words, static_cast<QuadPacking::Group*>(sweep_.to.data)[group_at(z - 1)], place_);
    }
  }

  const Sweep& sweep_;
  RowMail* mail_;
  int z_begin_, z_end_;
  Hop x_, y_, bottom_, top_;
  std::uint32_t first_, per_layer_;
  int place_;

  Words<float> next_words_;
  uint2 next_group_;
  std::array<float, Medium::numbers_per_cell> next_medium_;
  /// Of the plane that was sent last.
  CellGroup group_;
  Column column_;
  int fault_plane_ = -1;
};

template <bool General, bool Dense>
__global__ void __launch_bounds__(warp_size* most_tile_rows, 2)
    sweep_compact(const Index first_block, const __grid_constant__ Sweep sweep) {
  extern __shared__ RowMail mail[];
  const Box tile = sweep.tiles.boxes[first_block + blockIdx.x];
  // The shuffle tells the compiler that a warp has one row, and so never splits over it.
  const int row = __shfl_sync(whole_warp, threadIdx.y, 0);
  const int column = threadIdx.x;
  const int x = tile.begin[0] + column - 1;
  const int y = tile.begin[1] + row - 1;
  if (sweep.clock->has_stopped) return;
  // Rows past the end repeat the rim, as every warp has to reach the barriers.
  March<General, Dense> march(sweep, x, min(y, tile.end[1]), tile.begin[2], tile.end[2], mail + row);
  if (row > 0 && y < tile.end[1]) {
    march.complete(column > 0 && x < tile.end[0]);
  } else {
    march.feed();
  }
}

template <>
struct Sweeper<Compact<QuadPacking>> {
  static TileShape tile_shape(const CellMap& /*cells*/, int rows, const Queue& queue) {
    // Neighbouring tiles share their rims through the cache only while they stay in step.
    constexpr int longest_march = 96;
    const int height = ceil_div(rows, ceil_div(rows, most_rows(queue) - 2));
    int resident = 0;
    check(
        cudaOccupancyMaxActiveBlocksPerMultiprocessor(
            &resident, kernel<false, true>(queue), (height + 2) * warp_size, (height + 2) * sizeof(RowMail)),
        "fit the sweep on a multiprocessor");
    return {.width = tile_width,
            .height = height,
            .depth = longest_march,
            .resident = Index{std::max(resident, 1)} * queue.multiprocessors};
  }

  template <bool General, bool Dense>
  static void launch(const Sweep& sweep, const Queue& queue) {
    const int rows = sweep.tiles.shape.height + 2;
    launch_blocks(kernel<General, Dense>(queue), sweep.tiles.count, dim3(warp_size, rows),
                  rows * sizeof(RowMail), queue, sweep);
  }

 private:
  using Kernel = void (*)(Index, Sweep);

  static int most_rows(const Queue& queue) {
    return std::min({most_tile_rows, queue.most_threads_per_block / warp_size,
                     queue.most_shared_bytes / static_cast<int>(sizeof(RowMail))});
  }

  template <bool General, bool Dense>
  static Kernel kernel(const Queue& queue) {
    check(cudaFuncSetAttribute(sweep_compact<General, Dense>, cudaFuncAttributeMaxDynamicSharedMemorySize,
                               most_rows(queue) * sizeof(RowMail)),
          "reserve shared memory");
    return sweep_compact<General, Dense>;
  }
};

}  // namespace lbm::cuda
