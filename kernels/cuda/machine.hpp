#pragma once

#include "kernels/dispatch/machine_table.hpp"

namespace lbm::cuda {

const KernelsByStorage& kernels();

/// Throws if this program holds no code that the current GPU can run.
void check_kernels_fit();

}  // namespace lbm::cuda
