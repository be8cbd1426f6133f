#include "solver/grid/halo.hpp"

#include <algorithm>

namespace lbm {
namespace {

/// Lists the ghosts of one kind that `holder` has of `owner`'s cells, as the one or the other numbers them.
Index list_ghosts(const Block& block, int holder, int owner, bool as_owner, Halo::Kind kind,
                  std::vector<Cell>& cells) {
  const Index earlier = std::ssize(cells);
  const Box held = block.partition.box(holder);
  for (const Cell& period : block.periods()) {
    const Box ghosts = block.stored_by(holder).overlap(block.partition.box(owner).shifted(period));
    const bool ends_rows = held.rows().holds(ghosts.begin);
    if (ghosts.is_empty() || held.holds(ghosts.begin) || ends_rows != (kind == Halo::row_ends)) continue;
    const Cell origin = as_owner ? block.origin + period : block.origin;
    for (Index i = 0; i < ghosts.count(); ++i) cells.push_back(ghosts.cell(i) - origin);
  }
  return std::ssize(cells) - earlier;
}

}  // namespace

Halo::Halo(const Block& block) : ranks_(block.ranks) {
  const int me = ranks_.rank();
  for (const Kind kind : {row_ends, rim}) {
    for (int other = 0; other < ranks_.count(); ++other) {
      const Partner partner{
          other, std::ssize(sent_[kind]), list_ghosts(block, other, me, true, kind, sent_[kind]),
          std::ssize(received_[kind]), list_ghosts(block, me, other, false, kind, received_[kind])};
      if (partner.sent + partner.received > 0) partners_[kind].push_back(partner);
    }
  }
}

Halo Halo::only(const std::function<bool(const Cell&)>& is_wanted) const {
  Halo some(ranks_);
  for (const Kind kind : {row_ends, rim}) {
    const std::vector<char> verdicts = trade(
        kind, 1, [&](const Cell& cell, void* byte) { *static_cast<char*>(byte) = is_wanted(cell) ? 1 : 0; });
    std::vector<Cell>& sent = some.sent_[kind];
    std::vector<Cell>& received = some.received_[kind];
    for (const Partner& all : partners_[kind]) {
      Partner kept{all.rank, std::ssize(sent), 0, std::ssize(received), 0};
      std::ranges::copy_if(std::span(sent_[kind]).subspan(all.first_sent, all.sent), std::back_inserter(sent),
                           is_wanted);
      for (Index i = all.first_received; i < all.first_received + all.received; ++i) {
        if (verdicts[i] != 0) received.push_back(received_[kind][i]);
      }
      kept.sent = std::ssize(sent) - kept.first_sent;
      kept.received = std::ssize(received) - kept.first_received;
      if (kept.sent + kept.received > 0) some.partners_[kind].push_back(kept);
    }
  }
  return some;
}

std::vector<char> Halo::trade(Kind kind, Index cell_bytes,
                              const std::function<void(const Cell&, void*)>& get) const {
  std::vector<char> outgoing(sent_[kind].size() * cell_bytes);
  std::vector<char> incoming(received_[kind].size() * cell_bytes);
  for (Index i = 0; i < std::ssize(sent_[kind]); ++i) get(sent_[kind][i], &outgoing[i * cell_bytes]);
  ranks_.agree();
  Messages messages(ranks_);
  for (const Partner& partner : partners_[kind]) {
    messages.receive(partner.rank, kind, incoming.data() + partner.first_received * cell_bytes,
                     partner.received * cell_bytes);
    messages.send(partner.rank, kind, outgoing.data() + partner.first_sent * cell_bytes,
                  partner.sent * cell_bytes);
  }
  messages.wait();
  return incoming;
}

void Halo::exchange(Index cell_bytes, const std::function<void(const Cell&, void*)>& get,
                    const std::function<void(const Cell&, const void*)>& put) const {
  for (const Kind kind : {row_ends, rim}) {
    const std::vector<char> incoming = trade(kind, cell_bytes, get);
    for (Index i = 0; i < std::ssize(received_[kind]); ++i)
      put(received_[kind][i], &incoming[i * cell_bytes]);
  }
}

}  // namespace lbm
