#pragma once

#include "kernels/tasks/transfer.hpp"
#include "solver/device/buffer.hpp"
#include "solver/ranks/halo.hpp"

namespace lbm {

/// Fills the ghosts of a field on its device, in stages between which the device can sweep: `pack`, `post`,
/// and `receive` and `unpack` for both kinds. Nothing here allocates, and the host never waits for work
/// handed in after `pack`.
class GhostExchange {
 public:
  enum class Route : std::uint8_t { host_memory, gpu_direct, gpu_staged };

  /// On the device.
  static double bytes(const Block& block, Index cell_bytes);

  /// Launches what copies the selected cells' records out of the field, or into it.
  using Mover = std::function<void(const Selection&, void* records)>;

  GhostExchange(Device& device, const Block& block, Index cell_bytes);

  Index cell_bytes() const { return cell_bytes_; }

  Route route() const { return route_; }
  bool has_row_ends() const { return !halo_.received(Halo::row_ends).empty(); }
  /// In one exchange.
  Index bytes_sent() const { return parcels_[0].outgoing.bytes() + parcels_[1].outgoing.bytes(); }

  void pack(const Mover& read);
  /// Waits until all is done that was handed to the device up to the end of `pack`, and starts the messages.
  void post();
  void nudge();
  /// Waits for the messages of one kind.
  void receive(Halo::Kind kind);
  void unpack(Halo::Kind kind, const Mover& write);

  /// All of the above.
  void fill(const Mover& read, const Mover& write);

 private:
  struct Parcel {
    Parcel(GhostExchange& owner, const Ranks& ranks, Halo::Kind kind);

    Buffer<Cell> sent, received;
    Buffer<char> outgoing, incoming;
    /// Page-locked copies of those two, on the staged route.
    Memory staged_outgoing, staged_incoming;
    Messages messages;
  };

  Device& device_;
  Index cell_bytes_;
  Halo halo_;
  Route route_;
  std::array<Parcel, 2> parcels_;
  std::unique_ptr<Marker> packed_;
};

}  // namespace lbm
