#pragma once

#include "solver/grid/block.hpp"
#include "solver/ranks/messages.hpp"

namespace lbm {

/// Which cells a block trades with which ranks to fill its ghosts, at any depth and for any kind of value.
/// Each ghost comes straight from its owner, so one round of messages does, also where blocks are thinner
/// than the ghosts are deep.
class Halo {
 public:
  /// Ghosts at the ends of the block's own rows, and the rows of ghosts round those.
  enum Kind : int { row_ends, rim };

  struct Partner {
    int rank;
    /// Stretches of the two lists of cells.
    Index first_sent, sent, first_received, received;
  };

  explicit Halo(const Block& block);
  /// Of any cells, which all count as the rim.
  Halo(Ranks ranks, std::vector<Partner> partners, std::vector<Cell> sent, std::vector<Cell> received)
      : ranks_(std::move(ranks)),
        partners_{{{}, std::move(partners)}},
        sent_{{{}, std::move(sent)}},
        received_{{{}, std::move(received)}} {}

  /// Collective. The same, of only the cells for which their owner says so.
  Halo only(const std::function<bool(const Cell&)>& is_wanted) const;

  const Ranks& ranks() const { return ranks_; }
  /// Two ranks are each other's partners, or neither is.
  const std::vector<Partner>& partners(Kind kind) const { return partners_[kind]; }

  /// The own cells to send and the ghosts to fill, in the order of the messages.
  const std::vector<Cell>& sent(Kind kind) const { return sent_[kind]; }
  const std::vector<Cell>& received(Kind kind) const { return received_[kind]; }

  /// Fills ghosts on the host: `get(cell, bytes)` reads an own cell and `put(cell, bytes)` writes a ghost.
  void exchange(Index cell_bytes, const std::function<void(const Cell&, void*)>& get,
                const std::function<void(const Cell&, const void*)>& put) const;

 private:
  explicit Halo(Ranks ranks) : ranks_(std::move(ranks)) {}

  /// Gives the bytes of each ghost of one kind, from `get` on its owner.
  std::vector<char> trade(Kind kind, Index cell_bytes,
                          const std::function<void(const Cell&, void*)>& get) const;

  Ranks ranks_;
  std::array<std::vector<Partner>, 2> partners_;
  std::array<std::vector<Cell>, 2> sent_, received_;
};

}  // namespace lbm
