#pragma once

#include "kernels/kernels.hpp"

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

}  // namespace lbm
