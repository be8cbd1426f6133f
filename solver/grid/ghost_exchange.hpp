#pragma once

#include "kernels/grid/selection.hpp"
#include "solver/device/buffer.hpp"
#include "solver/grid/peer_access.hpp"

namespace lbm {

/// Fills the ghosts of some fields on their device, in stages between which the device can sweep: `pack`,
/// `post`, and `receive` and `unpack` for both kinds. Nothing here allocates, and the host never waits for
/// work handed in after `pack`.
class GhostExchange {
 public:
  /// Where MPI does not reach a GPU's memory, ranks on one host copy from each other's, and the rest stage
  /// their messages on the host.
  enum class Route : std::uint8_t { host_memory, gpu_direct, gpu_staged, gpu_peers, gpu_peers_and_staged };

  /// On the device, for each ghost.
  static Index bytes(const Device& device, Index cell_bytes);

  /// Launches what copies the selected cells' records out of the fields, or into them.
  using Mover = std::function<void(const Selection&, void* records)>;

  /// Collective. The halo must outlive this.
  GhostExchange(Device& device, const Halo& halo, Index cell_bytes, Mover read, Mover write);

  Route route() const { return route_; }
  bool has_row_ends() const { return !halo_.received(Halo::row_ends).empty(); }
  /// In one exchange.
  Index bytes_sent() const { return (parcels_[0].sent.count() + parcels_[1].sent.count()) * cell_bytes_; }

  void pack();
  /// Waits until all is done that was handed to the device up to the end of `pack`, and starts the messages.
  void post();
  void nudge();
  /// Waits for the messages of one kind.
  void receive(Halo::Kind kind);
  void unpack(Halo::Kind kind);

  /// All of the above.
  void fill();

 private:
  struct Parcel {
    Parcel(GhostExchange& owner, Halo::Kind kind);

    Buffer<Cell> sent, received;
    Memory outgoing{nullptr, nullptr};
    Buffer<char> incoming;
    /// For each partner. A peer is sent one byte, which says that its cells are ready.
    std::vector<PeerParcel> peers;
    std::vector<char> signals;
    /// Page-locked copies of `outgoing` and `incoming`, if any partner needs them.
    Memory staged_outgoing{nullptr, nullptr}, staged_incoming{nullptr, nullptr};
    Messages messages;
  };

  char* outgoing(const Parcel& parcel) const;

  Device& device_;
  const Halo& halo_;
  Index cell_bytes_;
  Mover read_, write_;
  Route route_;
  /// Peers read one half of `outgoing` while the next exchange is packed into the other. They have done so by
  /// the time that they signal for that next one.
  int turns_, turn_ = 0;
  std::array<Parcel, 2> parcels_;
  std::unique_ptr<Marker> packed_;
};

}  // namespace lbm
