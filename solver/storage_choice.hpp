#pragma once

#include "solver/device/device.hpp"
#include "solver/setup.hpp"

namespace lbm {

/// The layout that the setup names, or else the faster one that fits. Throws a SetupError for a compact
/// layout in double precision.
Storage choose_storage(const Setup& setup, const Block& block, const Device& device,
                       double host_bytes_per_cell);

}  // namespace lbm
