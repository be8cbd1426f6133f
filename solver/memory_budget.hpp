#pragma once

#include "solver/device/device.hpp"
#include "solver/setup.hpp"

namespace lbm {

/// What a run takes besides its grid, in bytes.
struct ExtraMemory {
  Index boundary = 0;
  /// On the host, for the outputs.
  double host_per_cell = 0;
};

/// Throws a ResourceError, with the need and a cell size that fits, unless the device and the host have room.
void require_memory(const Device& device, Storage storage, const Setup& setup, const ExtraMemory& extra);

bool fits_memory(const Device& device, Storage storage, const Setup& setup, const ExtraMemory& extra);

}  // namespace lbm
