#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "solver/refinement/level_pair.hpp"

namespace lbm {

/// The coarse link that serves a port in one fine step.
struct ParcelSource {
  /// From the parent of the port's cell to the link's cell; and from that one's centre to where the parcel
  /// starts, in quarters of it.
  Triple<std::int8_t> rim{}, offset{};
  std::uint8_t direction = 0;
  bool exists : 1 = false;
  bool bounces : 1 = false;
  bool ends_in_fine : 1 = false;
  /// Whether it starts in that cell, and not in a solid one beside it.
  bool is_at_home : 1 = false;
};

/// An uncut fine link from a coarse cell's place to a fine cell. With no source it is plain bounce-back. With
/// only the first it lies in a hollow of the fine level, and its second parcel comes from the port across
/// that: its twin.
struct Port {
  std::array<ParcelSource, 2> sources;

  bool is_closed() const { return !sources[0].exists; }
  bool has_twin() const { return sources[0].exists && !sources[1].exists; }
};

struct PortCell {
  /// In the whole grid.
  Cell cell;
  Directions ports;
  Index first_port;
};

/// The ports of a rank's own cells, and those of other ranks that bear on them or on its rim. The cells stand
/// with x fastest, so sums over them have the same order on any number of ranks.
struct PortList {
  std::vector<PortCell> cells;
  std::vector<Port> ports;

  std::optional<Index> find(const Cell& cell, int direction) const;

  /// Calls `visit(cell, direction, number)` for each port of a cell.
  template <class Visit>
  static void for_ports(const PortCell& cell, const Visit& visit) {
    Index number = cell.first_port;
    for (int i = 0; i < direction_count; ++i) {
      if (contains(cell.ports, i)) visit(cell.cell, i, number++);
    }
  }
  template <class Visit>
  void for_ports(const Visit& visit) const {
    for (const PortCell& cell : cells) for_ports(cell, visit);
  }
};

/// Collective.
PortList list_ports(const LevelPair& pair);

/// The coarse cell of a source of a fine cell's port.
Cell rim_cell_of(const Grid& coarse, const Cell& fine_cell, const ParcelSource& source);

}  // namespace lbm
