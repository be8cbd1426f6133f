#pragma once

#include "solver/device/device.hpp"
#include "solver/setup.hpp"

namespace lbm {

/// What a run takes besides its grid, in bytes.
struct ExtraMemory {
  /// On the device, for the boundaries and the zones.
  Index lists = 0;
  /// On the host, for the outputs.
  double host_per_cell = 0;
};

/// In bytes. On a CPU the two come from the same memory.
struct MemoryNeed {
  double device;
  double host;
};

MemoryNeed memory_need(const Device& device, Storage storage, const Setup& setup, const Block& block,
                       const ExtraMemory& extra);

/// Collective. Throws a ResourceError, with the need and a cell size that fits, unless each rank's share of
/// its device and its host has room for its block.
void require_memory(const Device& device, Storage storage, const Setup& setup, const Block& block,
                    const ExtraMemory& extra);

bool fits_memory(const Device& device, Storage storage, const Setup& setup, const Block& block,
                 const ExtraMemory& extra);

}  // namespace lbm
