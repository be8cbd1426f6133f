#pragma once

#include "solver/ranks/block.hpp"
#include "solver/ranks/messages.hpp"

namespace lbm {

/// Which cells a block trades with which ranks to fill its ghosts, at any depth and for any kind of value.
/// Each ghost comes straight from its owner, so one round of messages does, also where blocks are thinner
/// than the ghosts are deep.
class Halo {
 public:
  /// Ghosts at the ends of the block's own rows, and the rows of ghosts round those.
  enum Kind : int { row_ends, rim };

  explicit Halo(const Block& block);

  /// The own cells to send and the ghosts to fill, in the order of the messages.
  const std::vector<Cell>& sent(Kind kind) const { return sent_[kind]; }
  const std::vector<Cell>& received(Kind kind) const { return received_[kind]; }

  /// Starts to trade `cell_bytes` for each of those cells.
  void post(Kind kind, const void* outgoing, void* incoming, Index cell_bytes, Messages& messages) const;

  /// Fills ghosts on the host: `get(cell, bytes)` reads an own cell and `put(cell, bytes)` writes a ghost.
  void exchange(Index cell_bytes, const std::function<void(const Cell&, void*)>& get,
                const std::function<void(const Cell&, const void*)>& put) const;

 private:
  struct Partner {
    int rank;
    Index sent, received;
  };

  Ranks ranks_;
  std::array<std::vector<Partner>, 2> partners_;
  std::array<std::vector<Cell>, 2> sent_, received_;
};

}  // namespace lbm
