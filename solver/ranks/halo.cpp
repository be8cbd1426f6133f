#include "solver/ranks/halo.hpp"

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
      const Partner partner{other, list_ghosts(block, other, me, true, kind, sent_[kind]),
                            list_ghosts(block, me, other, false, kind, received_[kind])};
      if (partner.sent + partner.received > 0) partners_[kind].push_back(partner);
    }
  }
}

void Halo::post(Kind kind, const void* outgoing, void* incoming, Index cell_bytes, Messages& messages) const {
  const auto* from = static_cast<const char*>(outgoing);
  auto* to = static_cast<char*>(incoming);
  for (const Partner& partner : partners_[kind]) {
    messages.receive(partner.rank, kind, to, partner.received * cell_bytes);
    messages.send(partner.rank, kind, from, partner.sent * cell_bytes);
    to += partner.received * cell_bytes;
    from += partner.sent * cell_bytes;
  }
}

void Halo::exchange(Index cell_bytes, const std::function<void(const Cell&, void*)>& get,
                    const std::function<void(const Cell&, const void*)>& put) const {
  for (const Kind kind : {row_ends, rim}) {
    std::vector<char> outgoing(sent_[kind].size() * cell_bytes);
    std::vector<char> incoming(received_[kind].size() * cell_bytes);
    for (Index i = 0; i < std::ssize(sent_[kind]); ++i) get(sent_[kind][i], &outgoing[i * cell_bytes]);
    ranks_.agree();
    Messages messages(ranks_);
    post(kind, outgoing.data(), incoming.data(), cell_bytes, messages);
    messages.wait();
    for (Index i = 0; i < std::ssize(received_[kind]); ++i)
      put(received_[kind][i], &incoming[i * cell_bytes]);
  }
}

}  // namespace lbm
