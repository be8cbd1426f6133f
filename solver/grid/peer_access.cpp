#include "solver/grid/peer_access.hpp"

#include <unistd.h>

namespace lbm {
namespace {

struct Offer {
  std::array<char, 256> host{};
  std::optional<ExportHandle> handle;
  std::array<Index, 2> offsets{};
};

/// Sends each partner one of the values, and returns theirs.
template <class T>
std::vector<T> swap_with_partners(const Halo& halo, Halo::Kind kind, const std::vector<T>& mine) {
  static_assert(std::is_trivially_copyable_v<T>);
  std::vector<T> theirs(mine.size());
  halo.ranks().agree();
  Messages messages(halo.ranks());
  for (std::size_t i = 0; i < mine.size(); ++i) {
    messages.receive(halo.partners(kind)[i].rank, kind, &theirs[i], sizeof(T));
    messages.send(halo.partners(kind)[i].rank, kind, &mine[i], sizeof(T));
  }
  messages.wait();
  return theirs;
}

}  // namespace

std::vector<PeerParcel> open_peer_parcels(Device& device, const Halo& halo, Halo::Kind kind, Index cell_bytes,
                                          const std::optional<ExportHandle>& outgoing) {
  Offer own{.handle = outgoing};
  gethostname(own.host.data(), own.host.size() - 1);
  std::vector<Offer> offers;
  for (const Halo::Partner& partner : halo.partners(kind)) {
    own.offsets = {partner.first_sent * cell_bytes,
                   (std::ssize(halo.sent(kind)) + partner.first_sent) * cell_bytes};
    offers.push_back(own);
  }

  std::vector<PeerParcel> parcels;
  std::vector<char> are_open;
  for (const Offer& offer : swap_with_partners(halo, kind, offers)) {
    PeerParcel& parcel = parcels.emplace_back();
    if (offer.handle && offer.host == own.host) parcel = {device.open_exported(*offer.handle), offer.offsets};
    are_open.push_back(parcel.mapping ? 1 : 0);
  }
  are_open = swap_with_partners(halo, kind, are_open);
  for (std::size_t i = 0; i < parcels.size(); ++i) {
    if (are_open[i] == 0) parcels[i] = {};
  }
  return parcels;
}

}  // namespace lbm
