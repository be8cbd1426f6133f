// Moves entries of an array that each rank numbers in its own way.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "solver/device/launchpad.hpp"
#include "solver/grid/ghost_exchange.hpp"

namespace lbm {

/// Names a slot in terms that all ranks share.
struct SlotName {
  /// In the whole grid of some level.
  Cell cell;
  int direction;
  /// What of that link is meant.
  int kind = 0;
};

/// A slot that this rank wants filled, from the one of that name on a rank, which may be itself.
struct SlotRequest {
  int owner;
  SlotName name;
  Index slot;
};

/// Slots are given as cells of one long row.
struct SlotRoutes {
  /// Within this rank.
  std::vector<Cell> from, to;
  Halo halo;
};

/// Collective. `slot_named` is asked only for this rank's.
SlotRoutes route_slots(const Ranks& ranks, const std::vector<SlotRequest>& requests,
                       const std::function<Index(const SlotName&)>& slot_named);

/// Carries those routes out on a device.
class SlotTransfer {
 public:
  /// Collective. The device, the launchpad and the slots must outlive this.
  SlotTransfer(Device& device, const Launchpad& launchpad, const SlotRoutes& routes, void* slots,
               Index slot_bytes);
  SlotTransfer(const SlotTransfer&) = delete;
  SlotTransfer& operator=(const SlotTransfer&) = delete;
  ~SlotTransfer() = default;

  /// A rank waits only for those that it trades with.
  void run() const;

 private:
  void copy(void* to, const Cell* to_slots, const void* from, const Cell* from_slots, Index count) const;

  const Launchpad& launchpad_;
  void* slots_;
  int words_;
  Buffer<Cell> from_, to_;
  Halo halo_;
  /// Null on one rank.
  std::unique_ptr<GhostExchange> exchange_;
};

}  // namespace lbm
