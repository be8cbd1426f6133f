// The CPU's kernels, for each instruction set. Only x86-64 builds define those past the baseline.
#pragma once

#include "kernels/dispatch/machine_table.hpp"

namespace lbm::baseline {
extern const KernelsByStorage kernels;
}

namespace lbm::avx2 {
extern const KernelsByStorage kernels;
}

namespace lbm::avx512 {
extern const KernelsByStorage kernels;
}
