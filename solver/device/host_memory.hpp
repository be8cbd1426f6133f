#pragma once

#include "kernels/base/number.hpp"

namespace lbm {

/// What this process can still take without swapping or being killed, also inside a container or a batch job.
Index free_host_bytes();

}  // namespace lbm
