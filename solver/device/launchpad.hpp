#pragma once

#include "kernels/dispatch/kernels.hpp"

namespace lbm {

/// One layout's kernels on one device.
struct Launchpad {
  const Kernels& kernels;
  Queue queue;

  template <class Task>
  void launch(const Task& task) const {
    kernels.launch(task, queue);
  }
};

/// Threads keep clear of each other's pages.
inline Index scratch_per_thread(const Kernels& kernels, const Grid& grid) {
  return round_up<Index>(kernels.scratch_bytes(grid), 4096);
}

}  // namespace lbm
