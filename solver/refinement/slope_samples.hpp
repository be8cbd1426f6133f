#pragma once

#include "solver/refinement/interface_list.hpp"

namespace lbm {

/// Numbers the coarse cells round an interface's rim, from whose air the parcels get their slopes.
class SlopeSamples {
 public:
  /// Collective. Fills the list's samples, and the neighbours of its rim, which has those cells.
  SlopeSamples(const LevelPair& pair, const Block& coarse, const Block& fine, const std::vector<Cell>& rim,
               InterfaceList& list);

  std::uint32_t number_of(const Cell& cell) const;
  /// Those that other ranks own.
  const std::vector<Cell>& foreign() const { return foreign_; }

 private:
  /// The rank's own coarse cells come first, then its covered ones, and then those of others.
  enum Kind : std::uint8_t { active, covered, of_others };
  /// With z first.
  using Order = std::pair<Kind, Cell>;

  Order order_of(const Cell& cell) const;
  /// The neighbour whose air a slope reads, if there is one.
  std::optional<Cell> neighbour_at(const Cell& cell, int face) const;
  void find(const Ranks& ranks, const std::vector<Cell>& rim);

  const LevelPair& pair_;
  const Grid& grid_;
  std::vector<Order> sampled_;
  std::vector<Cell> foreign_;
};

}  // namespace lbm
