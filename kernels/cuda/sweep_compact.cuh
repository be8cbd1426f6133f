// The populations never reach memory. A block takes a tile of cells with a rim of one, and marches along z.
// Streaming splits by axis: along y through shared memory, along x by shuffles within the warp that holds a
// row, and along z through registers.
#pragma once

#include "kernels/cuda/correction_inbox.cuh"
#include "kernels/cuda/launch.cuh"
#include "kernels/cuda/quad_packing.cuh"

namespace lbm::cuda {

inline constexpr unsigned whole_warp = 0xffffffff;
/// So many warps leave each thread of a multiprocessor the 96 registers that it needs.
inline constexpr int resident_warps = 20;

/// The threads of a block along x and y, with the rim, and the longest way along z.
struct BlockShape {
  int lanes, rows, planes;
};

/// Of two large blocks, one computes while the other waits at its barrier. (On sm_75 the shared memory holds
/// only one.) Small blocks spend more on their rims, but follow a thin band of air more closely. Neighbouring
/// tiles share their rims through the cache only while they stay in step, which limits the planes.
template <bool Dense>
inline constexpr BlockShape block_shape =
    Dense ? BlockShape{warp_size, 10, 96} : BlockShape{warp_size / 2, 8, 24};

/// The nine values that the cells of a row send one way along y.
template <int Lanes>
struct RowParcel {
  float4 first[Lanes], second[Lanes];
  float last[Lanes];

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
template <int Lanes>
struct RowMail {
  RowParcel<Lanes> down[2], up[2];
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

/// What a CellGroup says of one cell, in one register.
struct CellKind {
  static constexpr std::uint32_t solid = ~0U;
  static constexpr std::uint32_t plain = solid - 1;

  /// Or that of a boundary cell.
  std::uint32_t number = solid;

  CellKind() = default;
  __device__ __forceinline__ CellKind(const CellGroup& group, int place)
      : number((group.solid >> place & 1) != 0      ? solid
               : (group.boundary >> place & 1) != 0 ? group.boundary_number(place)
                                                    : plain) {}

  __device__ __forceinline__ bool is_solid() const { return number == solid; }
  __device__ __forceinline__ bool is_boundary() const { return number < plain; }
};

/// One thread's way along z, from the plane before `z_begin` to the plane at `z_end`.
template <bool General, bool Dense>
class March {
 public:
  using Mail = RowMail<block_shape<Dense>.lanes>;
  /// In a band few cells are far from a boundary. A dense grid's large blocks have no room for an inbox.
  using Inbox = std::conditional_t<Dense, CacheInbox, SharedInbox>;

  __device__ __forceinline__ March(const Sweep& sweep, int x, int y, int z_begin, int z_end, Mail* mail,
                                   Inbox inbox)
      : sweep_(sweep),
        mail_(mail),
        inbox_(inbox),
        z_begin_(z_begin),
        z_end_(z_end),
        x_(sweep.from.cells.grid.image(0, x)),
        y_(sweep.from.cells.grid.image(1, y)),
        bottom_(sweep.from.cells.grid.image(2, z_begin - 1)),
        top_(sweep.from.cells.grid.image(2, z_end)),
        first_(number_of({x_.position, y_.position, 0})),
        per_layer_(number_of({0, 0, Dense ? 1 : Brick::side})),
        place_(place_in_group(x_.position)) {
    if constexpr (!Dense) look_up(z_begin - 1);
    fetch(z_begin - 1);
  }

  /// For the rows of the rim, which only feed their neighbours.
  __device__ __forceinline__ void feed() {
#pragma unroll 1
    for (int z = z_begin_ - 1; z <= z_end_; ++z) {
      send(z, (z - z_begin_ + 1) & 1);
      wait_for_mail();
    }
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

  /// On a sparse grid a plane's mask is loaded a turn before its cells, and the void stands in for the solid
  /// ones.
  __device__ __forceinline__ void look_up(int z) {
    coming_group_ = group_at(image_of(z).position);
    coming_mask_ = __ldg(reinterpret_cast<const uint2*>(sweep_.from.mask.groups + coming_group_));
  }

  __device__ __forceinline__ void fetch(int z) {
    if constexpr (Dense) look_up(z);
    if constexpr (!Dense) next_kind_ = CellKind(same_bits<CellGroup>(coming_mask_), place_);
    const std::uint32_t group =
        !Dense && next_kind_.is_solid() ? sweep_.from.cells.listed_groups : coming_group_;
    QuadPacking::get(static_cast<const QuadPacking::Group*>(sweep_.from.data)[group], place_, next_words_);
    if constexpr (General) next_medium_ = sweep_.medium.own_values<float>(Index{group} * group_size + place_);
    if constexpr (!Dense) look_up(z + 1);
  }

  /// Collides the plane that was fetched, fetches the next, and posts what leaves along y. On a sparse grid
  /// many warps have no air in a plane, and skip what they can.
  __device__ __forceinline__ Moments<float> send(int z, int parity) {
    const Hop z_image = image_of(z);
    kind_ = Dense ? CellKind(same_bits<CellGroup>(coming_mask_), place_) : next_kind_;
    const bool is_empty = kind_.is_solid() || !(x_.survives && y_.survives && z_image.survives);
    Moments<float> m{};
    if (Dense || __any_sync(whole_warp, !is_empty)) {
      const Cumulants<float> state = unpack(next_words_);
      if (has_blown_up(state) != 0) fault_plane_ = max(fault_plane_, z_image.position);
      const Cumulants<float> collided =
          collide(state, General ? sweep_.medium.local_of(next_medium_) : sweep_.medium.uniform<float>());
      if constexpr (Dense) fetch(z + 1);
      m = to_moments(collided, is_empty);
      split_along(1, m, y_.velocity < 0);
    }
    if constexpr (!Dense) fetch(z + 1);
    mail_->down[parity].put(0, m);
    mail_->up[parity].put(2, m);
    return m;
  }

  /// Unlike __syncthreads, this may be reached by different warps at different places in the code.
  __device__ __forceinline__ static void wait_for_mail() { asm volatile("barrier.sync 0;" ::: "memory"); }

  __device__ __forceinline__ void complete_plane_below(int z, int parity, bool owns_column) {
    const bool stores = z > z_begin_ && owns_column && !kind_.is_solid();
    const bool is_corrected = stores && kind_.is_boundary();
    const std::uint32_t number = kind_.number;
    if (is_corrected) inbox_.order(Corrections(sweep_.to), number);
    Moments<float> m = send(z, parity);
    wait_for_mail();
    mail_[1].down[parity].take(0, m);
    mail_[-1].up[parity].take(2, m);
    merge_along(1, m);
    stream_along_x(m, x_.velocity < 0);
    column_.stream(m, parity, image_of(z).velocity < 0);
    if (!Dense && !__any_sync(whole_warp, stores)) return;
    if (is_corrected) {
      const Correction correction = inbox_.take(Corrections(sweep_.to), number);
      LBM_UNROLL
      for (int n = 0; n < kept_count; ++n) m[kept_entry(n)] += correction[n];
    }
    const Words<float> words = pack(to_cumulants(m));
    if (stores)
      QuadPacking::put(words, static_cast<QuadPacking::Group*>(sweep_.to.data)[group_at(z - 1)], place_);
  }

  const Sweep& sweep_;
  Mail* mail_;
  Inbox inbox_;
  int z_begin_, z_end_;
  Hop x_, y_, bottom_, top_;
  std::uint32_t first_, per_layer_;
  int place_;

  std::uint32_t coming_group_;
  uint2 coming_mask_;
  CellKind next_kind_;
  Words<float> next_words_;
  std::array<float, Medium::numbers_per_cell> next_medium_;
  /// Of the plane that was sent last.
  CellKind kind_;
  Column column_;
  int fault_plane_ = -1;
};

template <bool General, bool Dense>
__global__ void __launch_bounds__(warp_size* resident_warps / 2, 2)
    sweep_compact(const Index first_block, const __grid_constant__ Sweep sweep) {
  constexpr int lanes = block_shape<Dense>.lanes;
  using OwnMarch = March<General, Dense>;
  // First an inbox for each thread, and then the rows' mail.
  extern __shared__ float4 shared[];
  const Box tile = sweep.tiles.boxes[first_block + blockIdx.x];
  const int height = tile.end[1] - tile.begin[1];
  // The two rows of the rim come first. The shuffle tells the compiler that a warp never splits over its
  // kind.
  const int first_of_warp = __shfl_sync(whole_warp, threadIdx.y, 0);
  if (first_of_warp >= height + 2 || sweep.clock->has_stopped) return;
  const int place = lanes == warp_size ? first_of_warp : threadIdx.y;
  const int row = place == 0 ? 0 : place == 1 ? height + 1 : place - 1;
  const int x = tile.begin[0] + threadIdx.x - 1;
  // A row that is left over in the last warp posts to nobody.
  const int letterbox = place < height + 2 ? row : place;
  constexpr int pieces = OwnMarch::Inbox::pieces;
  auto* const mail = reinterpret_cast<typename OwnMarch::Mail*>(shared + pieces * lanes * blockDim.y);
  OwnMarch march(sweep, x, tile.begin[1] + row - 1, tile.begin[2], tile.end[2], mail + letterbox,
                 {shared + pieces * (threadIdx.y * lanes + threadIdx.x)});
  if (first_of_warp >= 2) {
    march.complete(threadIdx.x > 0 && x < tile.end[0] && row <= height);
  } else {
    march.feed();
  }
}

template <>
struct Sweeper<Compact<QuadPacking>> {
  static TileShape tile_shape(const CellMap& cells, int rows, const Queue& queue) {
    return cells.is_dense() ? tile_shape<true>(rows, queue) : tile_shape<false>(rows, queue);
  }

  template <bool General, bool Dense>
  static void launch(const Sweep& sweep, const Queue& queue) {
    const dim3 threads = threads_for<Dense>(sweep.tiles.shape.height);
    launch_blocks(sweep_compact<General, Dense>, sweep.tiles.count, threads, shared_bytes<Dense>(threads),
                  queue, sweep);
  }

 private:
  /// Whole warps.
  template <bool Dense>
  static dim3 threads_for(int height) {
    constexpr int lanes = block_shape<Dense>.lanes;
    return dim3(lanes, round_up(height + 2, warp_size / lanes));
  }

  /// Within the 48 KiB that every GPU gives a block. A row that is left over reads one letterbox farther.
  template <bool Dense>
  static std::size_t shared_bytes(const dim3& threads) {
    using OwnMarch = March<false, Dense>;
    return (threads.y + (Dense ? 0 : 1)) * sizeof(typename OwnMarch::Mail) +
           threads.x * threads.y * OwnMarch::Inbox::pieces * sizeof(float4);
  }

  template <bool Dense>
  static TileShape tile_shape(int rows, const Queue& queue) {
    constexpr BlockShape block = block_shape<Dense>;
    const int height = ceil_div(rows, ceil_div(rows, block.rows - 2));
    const dim3 threads = threads_for<Dense>(height);
    int resident = 0;
    check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, sweep_compact<false, Dense>,
                                                        threads.x * threads.y, shared_bytes<Dense>(threads)),
          "fit the sweep on a multiprocessor");
    return {.width = block.lanes - 2,
            .height = height,
            .depth = block.planes,
            .resident = Index{std::max(resident, 1)} * queue.multiprocessors};
  }
};

}  // namespace lbm::cuda
