#pragma once

#include <algorithm>

#include "kernels/cuda/check.hpp"
#include "kernels/kernels.hpp"

namespace lbm::cuda {

inline constexpr int warp_size = 32;

template <class View>
struct Sweeper;

/// Launches `blocks` blocks, in as many pieces as the device's limits demand. A kernel takes its arguments
/// and the number of its piece's first block.
template <class... Arguments>
void launch_blocks(void (*kernel)(Triple<Index>, Arguments...), const Triple<Index>& blocks, dim3 threads,
                   std::size_t shared_bytes, const Queue& queue, const Arguments&... arguments) {
  const auto piece = [&](int axis, Index first) {
    return static_cast<unsigned>(std::min<Index>(blocks[axis] - first, queue.most_blocks[axis]));
  };
  for (Index z = 0; z < blocks[2]; z += queue.most_blocks[2]) {
    for (Index y = 0; y < blocks[1]; y += queue.most_blocks[1]) {
      for (Index x = 0; x < blocks[0]; x += queue.most_blocks[0]) {
        const dim3 shape(piece(0, x), piece(1, y), piece(2, z));
        kernel<<<shape, threads, shared_bytes, static_cast<cudaStream_t>(queue.stream)>>>({x, y, z},
                                                                                          arguments...);
        check(cudaGetLastError(), "launch a kernel");
      }
    }
  }
}

}  // namespace lbm::cuda
