#include "solver/grid/ghost_exchange.hpp"

#include <algorithm>

#include "solver/ranks/mpi_library.hpp"

namespace lbm {
namespace {

using Route = GhostExchange::Route;

constexpr std::array kinds{Halo::row_ends, Halo::rim};

Route choose_route(const Device& device, const Ranks& ranks) {
  if (!device.is_gpu()) return Route::host_memory;
  if (!ranks.any(!mpi_reaches_gpu_memory())) return Route::gpu_direct;
  return ranks.any(!environment_switch("LBM_CUDA_IPC").value_or(true)) ? Route::gpu_staged : Route::gpu_peers;
}

Selection on_list(const Buffer<Cell>& cells) { return {.list = cells.data(), .count = cells.count()}; }

char* bytes_of(const Memory& memory) { return static_cast<char*>(memory.get()); }

bool is_open(const PeerParcel& peer) { return bool{peer.mapping}; }

}  // namespace

Index GhostExchange::bytes(const Device& device, Index cell_bytes) {
  return (device.is_gpu() ? 3 : 2) * cell_bytes + 2 * Index{sizeof(Cell)};
}

GhostExchange::Parcel::Parcel(GhostExchange& owner, Halo::Kind kind)
    : sent(owner.device_, owner.halo_.sent(kind)),
      received(owner.device_, owner.halo_.received(kind)),
      incoming(owner.device_, received.count() * owner.cell_bytes_),
      peers(owner.halo_.partners(kind).size()),
      signals(peers.size()),
      messages(owner.halo_.ranks()) {
  Device& device = owner.device_;
  const Index sent_bytes = sent.count() * owner.cell_bytes_;
  std::optional<ExportHandle> handle;
  const bool exports = owner.route_ == Route::gpu_peers && !peers.empty();
  outgoing =
      exports ? device.allocate_exported(owner.turns_ * sent_bytes, handle) : device.allocate(sent_bytes);
  if (owner.route_ == Route::gpu_peers)
    peers = open_peer_parcels(device, owner.halo_, kind, owner.cell_bytes_, handle);
  if (owner.route_ == Route::host_memory || owner.route_ == Route::gpu_direct ||
      std::ranges::all_of(peers, is_open))
    return;
  staged_outgoing = device.allocate_staging(sent_bytes);
  staged_incoming = device.allocate_staging(incoming.bytes());
}

GhostExchange::GhostExchange(Device& device, const Halo& halo, Index cell_bytes, Mover read, Mover write)
    : device_(device),
      halo_(halo),
      cell_bytes_(cell_bytes),
      read_(std::move(read)),
      write_(std::move(write)),
      route_(choose_route(device, halo.ranks())),
      turns_(route_ == Route::gpu_peers ? 2 : 1),
      parcels_{Parcel(*this, Halo::row_ends), Parcel(*this, Halo::rim)},
      packed_(device.make_marker()) {
  const auto anywhere = [&](const auto& holds) {
    return halo.ranks().any(std::ranges::any_of(parcels_, holds));
  };
  if (route_ != Route::gpu_peers ||
      !anywhere([](const Parcel& parcel) { return bool{parcel.staged_outgoing}; }))
    return;
  const bool has_peers =
      anywhere([](const Parcel& parcel) { return std::ranges::any_of(parcel.peers, is_open); });
  route_ = has_peers ? Route::gpu_peers_and_staged : Route::gpu_staged;
}

char* GhostExchange::outgoing(const Parcel& parcel) const {
  return bytes_of(parcel.outgoing) + turn_ * parcel.sent.count() * cell_bytes_;
}

void GhostExchange::pack() {
  turn_ = (turn_ + 1) % turns_;
  for (const Parcel& parcel : parcels_) read_(on_list(parcel.sent), outgoing(parcel));
  packed_->set();
}

void GhostExchange::post() {
  static constexpr char ready = 1;
  // This also means that the last exchange has been unpacked, so that its memory is free again.
  packed_->wait();
  for (const Halo::Kind kind : kinds) {
    Parcel& parcel = parcels_[kind];
    const bool is_staged = bool{parcel.staged_outgoing};
    char* const from = is_staged ? bytes_of(parcel.staged_outgoing) : outgoing(parcel);
    char* const to = is_staged ? bytes_of(parcel.staged_incoming) : parcel.incoming.data();
    for (std::size_t i = 0; i < parcel.peers.size(); ++i) {
      const Halo::Partner& partner = halo_.partners(kind)[i];
      if (is_open(parcel.peers[i])) {
        parcel.messages.receive(partner.rank, kind, &parcel.signals[i], 1);
        parcel.messages.send(partner.rank, kind, &ready, 1);
        continue;
      }
      const Index first = partner.first_sent * cell_bytes_;
      if (is_staged) device_.copy_aside(from + first, outgoing(parcel) + first, partner.sent * cell_bytes_);
      parcel.messages.receive(partner.rank, kind, to + partner.first_received * cell_bytes_,
                              partner.received * cell_bytes_);
      parcel.messages.send(partner.rank, kind, from + first, partner.sent * cell_bytes_);
    }
  }
}

void GhostExchange::nudge() { parcels_[Halo::rim].messages.nudge(); }

void GhostExchange::receive(Halo::Kind kind) {
  Parcel& parcel = parcels_[kind];
  parcel.messages.wait();
  for (std::size_t i = 0; i < parcel.peers.size(); ++i) {
    const Halo::Partner& partner = halo_.partners(kind)[i];
    const Index first = partner.first_received * cell_bytes_;
    if (!is_open(parcel.peers[i]) && !parcel.staged_incoming) continue;
    const char* const from =
        is_open(parcel.peers[i]) ? parcel.peers[i].data(turn_) : bytes_of(parcel.staged_incoming) + first;
    device_.copy_aside(parcel.incoming.data() + first, from, partner.received * cell_bytes_);
  }
}

void GhostExchange::unpack(Halo::Kind kind) {
  write_(on_list(parcels_[kind].received), parcels_[kind].incoming.data());
}

void GhostExchange::fill() {
  pack();
  post();
  for (const Halo::Kind kind : kinds) {
    receive(kind);
    unpack(kind);
  }
}

}  // namespace lbm
