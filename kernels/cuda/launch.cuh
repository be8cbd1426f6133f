#pragma once

#include <algorithm>

#include "kernels/cuda/check.hpp"
#include "kernels/dispatch/kernels.hpp"

namespace lbm::cuda {

inline constexpr int warp_size = 32;

template <class View>
struct Sweeper;

template <class Task>
void launch_grid(void (*kernel)(Index, Task), Index first, dim3 blocks, dim3 threads,
                 std::size_t shared_bytes, const Queue& queue, const Task& task) {
  kernel<<<blocks, threads, shared_bytes, static_cast<cudaStream_t>(queue.stream)>>>(first, task);
  check(cudaGetLastError(), "launch a kernel");
}

/// Launches `blocks` blocks, in as many pieces as the device's limits demand. A kernel takes its task
/// and the number of its piece's first block.
template <class Task>
void launch_blocks(void (*kernel)(Index, Task), Index blocks, dim3 threads, std::size_t shared_bytes,
                   const Queue& queue, const Task& task) {
  for (Index first = 0; first < blocks; first += queue.most_blocks) {
    const auto count = static_cast<unsigned>(std::min<Index>(blocks - first, queue.most_blocks));
    launch_grid(kernel, first, count, threads, shared_bytes, queue, task);
  }
}

}  // namespace lbm::cuda
