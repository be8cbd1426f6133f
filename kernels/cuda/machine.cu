#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>

#include "kernels/cuda/machine.hpp"
#include "kernels/cuda/sweep_compact.cuh"
#include "kernels/cuda/sweep_distributions.cuh"

namespace lbm::cuda {
namespace {

namespace groups = cooperative_groups;

/// In pieces whose sums fit 32 bits, which a warp adds in one instruction.
__device__ __forceinline__ Word sum_over(const groups::coalesced_group& peers, Word value) {
  constexpr int piece_bits = 22;
  Word sum = 0;
  LBM_UNROLL
  for (int shift = 0; shift < 64; shift += piece_bits) {
    const auto piece = static_cast<unsigned>(value >> shift) & ((1U << piece_bits) - 1);
    sum += Word{groups::reduce(peers, piece, groups::plus<unsigned>())} << shift;
  }
  return sum;
}

/// The threads of a warp that add to the same sum do so with one atomic.
__device__ __noinline__ void add_by_warp(ExactSum& target, ExactSum sum) {
  if (sum.coarse == 0 && sum.fine == 0) return;
  // Threads that have drifted apart may meet here from different calls. If each call has one target,
  // ptxas 13.0 takes the label to be the same for all, and mixes their sums. It cannot know that threadIdx.y
  // is zero.
  const Word label = reinterpret_cast<Word>(&target) + threadIdx.y;
  const auto peers = groups::labeled_partition(groups::coalesced_threads(), label);
  sum = {sum_over(peers, sum.coarse), sum_over(peers, sum.fine)};
  if (peers.thread_rank() == 0) target.add_atomically(sum);
}

struct WarpTally {
  LBM_INLINE void add([[maybe_unused]] ExactSum& target, [[maybe_unused]] const ExactSum& sum) {
#if defined(__CUDA_ARCH__)
    add_by_warp(target, sum);
#endif
  }
};

constexpr int task_block = 128;

/// How many blocks a multiprocessor should hold, of those tasks for which the compiler would take too many
/// registers.
template <class Machine, class Task>
constexpr int least_blocks = !std::same_as<typename Machine::Real, float>  ? 0
                             : std::same_as<Task, ApplyBoundaryConditions> ? 4
                             : std::same_as<Task, ExchangeAtPorts>         ? 5
                                                                           : 0;

template <class Machine, class Task>
__global__ void __launch_bounds__(task_block, least_blocks<Machine, Task>)
    run_task(const Index first_block, const __grid_constant__ Task task) {
  const Index item = (first_block + blockIdx.x) * blockDim.x + threadIdx.x;
  WarpTally tally;
  if (item < task.template items<Machine>()) task.template run<Machine>(item, tally);
}

template <class Layout>
struct Machine {
  using View = Layout;
  using Real = typename View::Real;
  using Pack = Real;
  using Tally = WarpTally;
  static constexpr int threads_per_row = warp_size;

  static Index field_bytes(const CellMap& cells) { return View::bytes(cells); }
  static TileShape tile_shape(const CellMap& cells, int rows, const Queue& queue) {
    return Sweeper<View>::tile_shape(cells, rows, queue);
  }
  static Index scratch_bytes(const Grid& /*grid*/) { return 0; }

  template <bool Dense>
  static void launch_sweep(const Sweep& sweep, const Queue& queue) {
    sweep.medium.varies() ? Sweeper<View>::template launch<true, Dense>(sweep, queue)
                          : Sweeper<View>::template launch<false, Dense>(sweep, queue);
  }

  template <class Task>
  static void launch(const Task& task, const Queue& queue) {
    if constexpr (std::same_as<Task, Sweep>) {
      task.from.cells.is_dense() ? launch_sweep<true>(task, queue) : launch_sweep<false>(task, queue);
    } else {
      const int threads = std::min(task_block, queue.most_threads_per_block);
      const Index blocks = ceil_div<Index>(task.template items<Machine>(), threads);
      launch_blocks(run_task<Machine, Task>, blocks, dim3(threads), 0, queue, task);
    }
  }
};

}  // namespace

const KernelsByStorage& kernels() {
  static const KernelsByStorage table = kernels_by_storage<Machine, QuadPacking>();
  return table;
}

void check_kernels_fit() {
  cudaFuncAttributes attributes{};
  check(cudaFuncGetAttributes(&attributes, sweep_distributions<float, false, true, false>),
        "load lbm's kernels");
}

}  // namespace lbm::cuda
