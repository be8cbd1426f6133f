#pragma once

#include "solver/device/device.hpp"
#include "solver/geometry/voxels.hpp"

namespace lbm {

/// Shares of a block's cells.
struct Occupancy {
  double air = 1, stored = 1;

  static Occupancy of(const Voxels& voxels);

  /// If the cells were so many times as large. Bricks overhang the air in proportion to its surface.
  Occupancy coarsened(double coarsening) const;
};

/// The bytes that outputs take on the host: for each cell of the coarsest level's block, and for each active
/// cell.
struct HostLoad {
  double per_box_cell = 0, per_active_cell = 0;
};

struct LevelLoad {
  Block block;
  Occupancy occupancy;
  /// Bytes on the device, for the boundaries, the zones and the interface with a finer level.
  double lists = 0;
};

/// What a rank's memory depends on, besides the setup.
struct MemoryLoad {
  /// From coarse to fine.
  std::vector<LevelLoad> levels;
  HostLoad host;

  const Ranks& ranks() const { return levels.front().block.ranks; }
};

/// In bytes. On a CPU the two come from the same memory.
struct MemoryNeed {
  double device;
  double host;
};

/// Of one level, on the device.
double level_bytes(const Device& device, Storage storage, const Setup& setup, const LevelLoad& load);
MemoryNeed memory_need(const Device& device, Storage storage, const Setup& setup, const MemoryLoad& load);

/// Collective. Throws a ResourceError, with the need and a cell size that fits, unless each rank's share of
/// its device and its host has room for its block.
void require_memory(const Device& device, Storage storage, const Setup& setup, const MemoryLoad& load);

bool fits_memory(const Device& device, Storage storage, const Setup& setup, const MemoryLoad& load);

}  // namespace lbm
