#include "solver/refinement/ports.hpp"

#include <algorithm>

#include "solver/base/parallel.hpp"

namespace lbm {

namespace {

/// In coarse cells. What a link does depends on its ports, on their other links and their twins', and on
/// those links' ports.
constexpr int reach_of_ports = 8;

/// From one cell to another that is near it, also across a periodic side.
Cell way_between(const Grid& grid, const Cell& from, const Cell& to) {
  Cell way = to - from;
  for (int axis = 0; axis < 3; ++axis) {
    if (std::abs(way[axis]) > 2) way[axis] -= way[axis] > 0 ? grid.cells[axis] : -grid.cells[axis];
  }
  return way;
}

Triple<std::int8_t> to_bytes(const Cell& small) {
  return {static_cast<std::int8_t>(small[0]), static_cast<std::int8_t>(small[1]),
          static_cast<std::int8_t>(small[2])};
}

/// Follows each population that reaches a fine cell back to where it was when the coarse step began.
class PortFinder {
 public:
  PortFinder(const LevelPair& pair, const Cell& cell)
      : pair_(pair), coarse_(pair.coarse), fine_(pair.fine), cell_(cell) {}

  void add_to(PortList& list) const {
    if (!fine_.is_active(cell_)) return;
    PortCell found{cell_, 0, std::ssize(list.ports)};
    const Directions cut = fine_.cut_links(cell_);
    for (int i = 0; i < direction_count; ++i) {
      if (contains(cut, opposite(i))) continue;
      const Arrival near = fine_.grid().follow(cell_, opposite(i));
      if (!fine_.is_elsewhere(near.cell)) continue;
      found.ports |= bit(i);
      list.ports.push_back(port_from(near, i));
    }
    if (found.ports != 0) list.cells.push_back(found);
  }

 private:
  Port port_from(const Arrival& near, int direction) const {
    Port port{{source_at(near.cell, opposite(near.direction), direction)}};
    if (contains(fine_.cut_links(near.cell), near.direction)) {
      port.sources[1] = source_at(near.cell, near.direction, direction);
      port.sources[1].bounces = port.sources[1].is_at_home;
    } else if (const Arrival far = fine_.grid().follow(near.cell, near.direction);
               fine_.is_elsewhere(far.cell)) {
      port.sources[1] = source_at(far.cell, opposite(far.direction), direction);
    } else {
      return port;
    }
    return port.sources[0].exists && port.sources[1].exists ? port : Port{};
  }

  /// A parcel that starts in a solid coarse cell, or behind a sheet, is served by the nearest cell of its own
  /// air whose link ends in the fine level.
  ParcelSource source_at(const Cell& start, int heading, int direction) const {
    const Cell home = ancestor_of(start);
    Cell offset;
    for (int axis = 0; axis < 3; ++axis) offset[axis] = (pair_.ratio[axis] - 1) * (2 * (start[axis] % 2) - 1);
    if (is_same_air(start, home, offset, true)) return source(home, heading, offset, true);
    ParcelSource best;
    double least = Bounds::far;
    for (int k = 0; k < direction_count; ++k) {
      const Arrival other = coarse_.grid().follow(home, k);
      const Cell from_other = offset - Cell{4 * component(k, 0), 4 * component(k, 1), 4 * component(k, 2)};
      if (other.direction != k || length(to_vec3(from_other)) >= least || !coarse_.is_active(other.cell) ||
          !ends_in_fine(other.cell, direction) || !is_same_air(start, other.cell, from_other, false))
        continue;
      best = source(other.cell, direction, from_other, false);
      least = length(to_vec3(from_other));
    }
    return best;
  }

  ParcelSource source(const Cell& rim, int direction, const Cell& offset, bool is_at_home) const {
    return {to_bytes(way_between(coarse_.grid(), ancestor_of(cell_), rim)),
            to_bytes(offset),
            static_cast<std::uint8_t>(direction),
            true,
            false,
            ends_in_fine(rim, direction),
            is_at_home};
  }

  bool ends_in_fine(const Cell& rim, int direction) const {
    return !contains(coarse_.cut_links(rim), direction) &&
           coarse_.is_elsewhere(coarse_.grid().follow(rim, direction).cell);
  }

  bool is_same_air(const Cell& start, const Cell& rim, const Cell& offset, bool is_parent) const {
    if (!coarse_.is_active(rim)) return false;
    if (is_parent && (coarse_.cut_links(rim) | fine_.cut_links(start)) == 0) return true;
    const Lattice& lattice = fine_.block().lattice;
    return coarse_.fluid_region(rim) == fine_.fluid_region(cell_) &&
           !pair_.geometry.first_wall(lattice.centre(start), -lattice.cell_size / 2 * to_vec3(offset));
  }

  const LevelPair& pair_;
  const NearbyCells &coarse_, &fine_;
  Cell cell_;
};

void append_cell(PortList& list, const PortCell& cell, const std::vector<Port>& ports) {
  list.cells.push_back({cell.cell, cell.ports, std::ssize(list.ports)});
  list.ports.insert(list.ports.end(), ports.begin() + cell.first_port,
                    ports.begin() + cell.first_port + count_bits(cell.ports));
}

PortList own_ports(const LevelPair& pair) {
  const std::vector<Cell> cells = pair.border.children(pair.ratio).cells();
  constexpr Index batch = 1024;
  std::vector<PortList> pieces(ceil_div(std::ssize(cells), batch));
  parallel_for(std::ssize(pieces), [&](Index job) {
    for (Index i = job * batch; i < std::min(std::ssize(cells), (job + 1) * batch); ++i)
      PortFinder(pair, cells[i]).add_to(pieces[job]);
  });
  PortList list;
  for (PortList& piece : pieces) {
    for (const PortCell& cell : piece.cells) append_cell(list, cell, piece.ports);
    piece = {};
  }
  return list;
}

bool is_within_reach(const Grid& grid, const Box& box, const Cell& cell) {
  for (int axis = 0; axis < 3; ++axis) {
    const int period = grid.sides[face_of(axis, 1)] == Side::periodic ? grid.cells[axis] : 0;
    const auto is_near = [&](int position) {
      return position >= box.begin[axis] - reach_of_ports && position < box.end[axis] + reach_of_ports;
    };
    if (!is_near(cell[axis]) && !is_near(cell[axis] - period) && !is_near(cell[axis] + period)) return false;
  }
  return true;
}

}  // namespace

std::optional<Index> PortList::find(const Cell& cell, int direction) const {
  const auto found = std::ranges::lower_bound(cells, cell, comes_before, &PortCell::cell);
  if (found == cells.end() || found->cell != cell || !contains(found->ports, direction)) return std::nullopt;
  return found->first_port + count_bits(found->ports & (bit(direction) - 1));
}

PortList list_ports(const LevelPair& pair) {
  PortList own = own_ports(pair);
  const Block& block = pair.coarse.block();
  if (block.ranks.count() == 1) return own;

  const auto matters_to = [&](int rank, const PortCell& cell) {
    return is_within_reach(block.whole, block.partition.box(rank), ancestor_of(cell.cell));
  };
  PortList shown;
  for (const PortCell& cell : own.cells) {
    bool matters = false;
    for (int rank = 0; rank < block.ranks.count() && !matters; ++rank)
      matters = rank != block.ranks.rank() && matters_to(rank, cell);
    if (matters) append_cell(shown, cell, own.ports);
  }
  const std::vector<Port> ports = block.ranks.gather<Port>(shown.ports);
  Index first = 0;
  for (PortCell cell : block.ranks.gather<PortCell>(shown.cells)) {
    cell.first_port = std::exchange(first, first + count_bits(cell.ports));
    if (!pair.fine.is_own(cell.cell) && matters_to(block.ranks.rank(), cell)) append_cell(own, cell, ports);
  }
  std::ranges::sort(own.cells, comes_before, &PortCell::cell);
  return own;
}

Cell rim_cell_of(const Grid& coarse, const Cell& fine_cell, const ParcelSource& source) {
  Cell cell = ancestor_of(fine_cell);
  for (int axis = 0; axis < 3; ++axis) {
    cell[axis] += source.rim[axis];
    if (!coarse.holds(axis, cell[axis])) cell[axis] = wrapped(cell[axis], coarse.cells[axis]);
  }
  return cell;
}

}  // namespace lbm
