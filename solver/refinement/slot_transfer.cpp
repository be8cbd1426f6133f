#include "solver/refinement/slot_transfer.hpp"

#include <map>

namespace lbm {

SlotRoutes route_slots(const Ranks& ranks, const std::vector<SlotRequest>& requests,
                       const std::function<Index(const SlotName&)>& slot_named) {
  struct Question {
    int asker, owner;
    SlotName name;
  };
  struct Trade {
    std::vector<Cell> sent, received;
  };
  const auto as_cell = [](Index slot) { return Cell{static_cast<int>(slot), 0, 0}; };
  std::vector<Cell> from;
  std::vector<Cell> to;
  std::vector<Question> questions;
  std::map<int, Trade> trades;
  for (const auto& [owner, name, slot] : requests) {
    if (owner == ranks.rank()) {
      from.push_back(as_cell(slot_named(name)));
      to.push_back(as_cell(slot));
    } else {
      questions.push_back({ranks.rank(), owner, name});
      trades[owner].received.push_back(as_cell(slot));
    }
  }
  for (const auto& [asker, owner, name] : ranks.gather<Question>(questions)) {
    if (owner == ranks.rank()) trades[asker].sent.push_back(as_cell(slot_named(name)));
  }

  std::vector<Halo::Partner> partners;
  Trade all;
  for (const auto& [rank, trade] : trades) {
    partners.push_back({rank, std::ssize(all.sent), std::ssize(trade.sent), std::ssize(all.received),
                        std::ssize(trade.received)});
    all.sent.insert(all.sent.end(), trade.sent.begin(), trade.sent.end());
    all.received.insert(all.received.end(), trade.received.begin(), trade.received.end());
  }
  return {std::move(from), std::move(to),
          Halo(ranks, std::move(partners), std::move(all.sent), std::move(all.received))};
}

SlotTransfer::SlotTransfer(Device& device, const Launchpad& launchpad, const SlotRoutes& routes, void* slots,
                           Index slot_bytes)
    : launchpad_(launchpad),
      slots_(slots),
      words_(static_cast<int>(slot_bytes / sizeof(std::uint32_t))),
      from_(device, routes.from),
      to_(device, routes.to),
      halo_(routes.halo) {
  if (halo_.ranks().count() == 1) return;
  exchange_ = std::make_unique<GhostExchange>(
      device, halo_, slot_bytes,
      [this](const Selection& some, void* records) { copy(records, nullptr, slots_, some.list, some.count); },
      [this](const Selection& some, void* records) {
        copy(slots_, some.list, records, nullptr, some.count);
      });
}

void SlotTransfer::copy(void* to, const Cell* to_slots, const void* from, const Cell* from_slots,
                        Index count) const {
  if (count > 0)
    launchpad_.launch(CopySlots{static_cast<std::uint32_t*>(to), to_slots,
                                static_cast<const std::uint32_t*>(from), from_slots, count, words_});
}

void SlotTransfer::run() const {
  copy(slots_, to_.data(), slots_, from_.data(), to_.count());
  if (!halo_.partners(Halo::rim).empty()) exchange_->fill();
}

}  // namespace lbm
