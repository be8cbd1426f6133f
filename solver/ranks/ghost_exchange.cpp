#include "solver/ranks/ghost_exchange.hpp"

#include "solver/ranks/mpi_library.hpp"

namespace lbm {
namespace {

constexpr std::array kinds{Halo::row_ends, Halo::rim};

GhostExchange::Route choose_route(const Device& device, const Ranks& ranks) {
  using Route = GhostExchange::Route;
  if (!device.is_gpu()) return Route::host_memory;
  return ranks.any(!mpi_reaches_gpu_memory()) ? Route::gpu_staged : Route::gpu_direct;
}

Selection on_list(const Buffer<Cell>& cells) { return {.list = cells.data(), .count = cells.count()}; }

}  // namespace

double GhostExchange::bytes(const Block& block, Index cell_bytes) {
  const auto count = [](const Triple<int>& cells) {
    return static_cast<double>(cells[0]) * cells[1] * cells[2];
  };
  return 2 * (count(block.grid.cells) - count(block.own.size())) *
         static_cast<double>(cell_bytes + Index{sizeof(Cell)});
}

GhostExchange::Parcel::Parcel(GhostExchange& owner, const Ranks& ranks, Halo::Kind kind)
    : sent(owner.device_, owner.halo_.sent(kind)),
      received(owner.device_, owner.halo_.received(kind)),
      outgoing(owner.device_, sent.count() * owner.cell_bytes_),
      incoming(owner.device_, received.count() * owner.cell_bytes_),
      staged_outgoing(
          owner.device_.allocate_staging(owner.route_ == Route::gpu_staged ? outgoing.bytes() : 0)),
      staged_incoming(
          owner.device_.allocate_staging(owner.route_ == Route::gpu_staged ? incoming.bytes() : 0)),
      messages(ranks) {}

GhostExchange::GhostExchange(Device& device, const Block& block, Index cell_bytes)
    : device_(device),
      cell_bytes_(cell_bytes),
      halo_(block),
      route_(choose_route(device, block.ranks)),
      parcels_{Parcel(*this, block.ranks, Halo::row_ends), Parcel(*this, block.ranks, Halo::rim)},
      packed_(device.make_marker()) {}

void GhostExchange::pack(const Mover& read) {
  for (const Parcel& parcel : parcels_) read(on_list(parcel.sent), parcel.outgoing.data());
  packed_->set();
}

void GhostExchange::post() {
  // This also means that the last exchange has been unpacked, so that its memory is free again.
  packed_->wait();
  for (const Halo::Kind kind : kinds) {
    Parcel& parcel = parcels_[kind];
    const bool is_staged = route_ == Route::gpu_staged;
    if (is_staged)
      device_.copy_aside(parcel.staged_outgoing.get(), parcel.outgoing.data(), parcel.outgoing.bytes());
    halo_.post(kind, is_staged ? parcel.staged_outgoing.get() : parcel.outgoing.data(),
               is_staged ? parcel.staged_incoming.get() : parcel.incoming.data(), cell_bytes_,
               parcel.messages);
  }
}

void GhostExchange::nudge() { parcels_[Halo::rim].messages.nudge(); }

void GhostExchange::receive(Halo::Kind kind) {
  Parcel& parcel = parcels_[kind];
  parcel.messages.wait();
  if (route_ == Route::gpu_staged) {
    device_.copy_aside(parcel.incoming.data(), parcel.staged_incoming.get(), parcel.incoming.bytes());
  }
}

void GhostExchange::unpack(Halo::Kind kind, const Mover& write) {
  write(on_list(parcels_[kind].received), parcels_[kind].incoming.data());
}

void GhostExchange::fill(const Mover& read, const Mover& write) {
  pack(read);
  post();
  for (const Halo::Kind kind : kinds) {
    receive(kind);
    unpack(kind, write);
  }
}

}  // namespace lbm
