#pragma once

#include "solver/device/device.hpp"
#include "solver/setup.hpp"

namespace lbm {

/// What a run takes besides its grid, in bytes.
struct ExtraMemory {
  /// On the device, for the boundary and the exchange.
  Index boundary = 0;
  /// On the host, for the outputs.
  double host_per_cell = 0;
};

/// Collective. Throws a ResourceError, with the need and a cell size that fits, unless each rank's share of
/// its device and its host has room for its block.
void require_memory(const Device& device, Storage storage, const Setup& setup, const Block& block,
                    const ExtraMemory& extra);

bool fits_memory(const Device& device, Storage storage, const Setup& setup, const Block& block,
                 const ExtraMemory& extra);

}  // namespace lbm
