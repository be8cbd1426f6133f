#pragma once

#include "solver/device/device.hpp"
#include "solver/grid/halo.hpp"

namespace lbm {

/// What a rank has packed for this one, as this one's GPU reaches it.
struct PeerParcel {
  /// Null if it does not.
  Memory mapping{nullptr, nullptr};
  /// Where this rank's cells begin, in each of the two turns.
  std::array<Index, 2> offsets{};

  const char* data(int turn) const { return static_cast<const char*>(mapping.get()) + offsets[turn]; }
};

/// Collective. Shows the partners of one kind this rank's outgoing memory, which has room for two turns, and
/// opens theirs. Two ranks get both each other's or neither: they must share a host, and their GPUs a path.
std::vector<PeerParcel> open_peer_parcels(Device& device, const Halo& halo, Halo::Kind kind, Index cell_bytes,
                                          const std::optional<ExportHandle>& outgoing);

}  // namespace lbm
