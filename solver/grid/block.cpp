#include "solver/grid/block.hpp"

namespace lbm {
namespace {

bool wraps_between_ranks(const Block& block, int axis) {
  return block.whole.sides[face_of(axis, 1)] == Side::periodic && block.partition.blocks()[axis] > 1;
}

Partition partition_of(const Setup& setup, int rank_count) {
  const Triple<int> blocks = setup.blocks.value_or(choose_blocks(setup.grid(), rank_count));
  return setup.block_boxes.empty() ? Partition(setup.domain.cells, blocks)
                                   : Partition(blocks, setup.block_boxes);
}

int depth_of_ghosts(const Setup& setup) { return std::max(setup.ghost_depth, setup.scalars.empty() ? 1 : 2); }

}  // namespace

Block::Block(Ranks team, const Grid& whole_grid, Partition cut, int ghost_depth, int number,
             const Lattice& placed)
    : ranks(std::move(team)),
      whole(whole_grid),
      lattice(placed),
      partition(std::move(cut)),
      depth(ghost_depth) {
  const Box stored = stored_by(number);
  origin = stored.begin;
  own = partition.box(number).shifted(Cell{} - origin);
  grid = {stored.size(), whole.sides};
  for (int axis = 0; axis < 3; ++axis) {
    const bool wraps = wraps_between_ranks(*this, axis);
    if (wraps || stored.begin[axis] > 0) grid.sides[face_of(axis, -1)] = Side::closed;
    if (wraps || stored.end[axis] < whole.cells[axis]) grid.sides[face_of(axis, 1)] = Side::closed;
    if (whole.sides[face_of(axis, 1)] == Side::periodic && stored.size()[axis] != whole.cells[axis])
      grid.sides[face_of(axis, -1)] = grid.sides[face_of(axis, 1)] = Side::closed;
  }
}

Cell Block::to_whole(const Cell& cell) const {
  Cell place = origin + cell;
  for (int axis = 0; axis < 3; ++axis) {
    while (place[axis] < 0) place[axis] += whole.cells[axis];
    while (place[axis] >= whole.cells[axis]) place[axis] -= whole.cells[axis];
  }
  return place;
}

int Block::owner_of(const Cell& in_whole) const {
  if (own_in_whole().holds(in_whole)) return ranks.rank();
  for (int rank = 0; rank < partition.count(); ++rank) {
    if (partition.box(rank).holds(in_whole)) return rank;
  }
  return -1;
}

CellRuns Block::stored_among(const CellSet& in_whole) const {
  const int period = whole.cells[0];
  const int reach = wraps_between_ranks(*this, 0) ? round_up(depth, period) : 0;
  return {
      grid, [&](const Cell& start, std::vector<CellRun>& runs) {
        const Cell row = to_whole(start);
        for (const RowRun& run : in_whole.in_row(row[1], row[2])) {
          for (int shift = -reach - origin[0]; shift <= reach - origin[0]; shift += period) {
            const CellRun stored{std::max(run.begin + shift, 0), std::min(run.end + shift, grid.cells[0])};
            if (stored.begin < stored.end) runs.push_back(stored);
          }
        }
      }};
}

Box Block::stored_by(int rank) const {
  const Box owned = partition.box(rank);
  if (owned.is_empty()) return owned;
  Cell beyond_faces{};
  for (int axis = 0; axis < 3; ++axis) beyond_faces[axis] = wraps_between_ranks(*this, axis) ? depth : 0;
  return owned.grown({depth, depth, depth}).overlap(whole.box().grown(beyond_faces));
}

std::vector<Cell> Block::periods() const {
  Cell reach{};
  for (int axis = 0; axis < 3; ++axis) {
    if (wraps_between_ranks(*this, axis)) reach[axis] = ceil_div(depth, whole.cells[axis]);
  }
  const Box counts = Box{{}, {1, 1, 1}}.grown(reach);
  std::vector<Cell> moves;
  for (Index i = 0; i < counts.count(); ++i) {
    const auto [x, y, z] = counts.cell(i);
    moves.push_back({x * whole.cells[0], y * whole.cells[1], z * whole.cells[2]});
  }
  return moves;
}

Block block_of(const Setup& setup, const Ranks& ranks) {
  Partition partition = partition_of(setup, ranks.count());
  if (partition.count() != ranks.count()) throw std::logic_error("each rank needs exactly one block");
  return {ranks,        setup.grid(),          std::move(partition), depth_of_ghosts(setup),
          ranks.rank(), setup.domain.lattice()};
}

Block finer_block(const Setup& setup, const Block& coarsest, int level, const CellSet& cells) {
  const Box bounds = cells.bounds();
  std::vector<Box> boxes;
  for (const Box& coarse : coarsest.partition.boxes()) {
    const Box share = scaled(coarse, setup.domain.ratio(level));
    const Box box = share.overlap(bounds);
    boxes.push_back(box.is_empty() ? Box{share.begin, share.begin + Cell{1, 1, 1}} : box);
  }
  return {coarsest.ranks, setup.grid(level),     Partition(coarsest.partition.blocks(), std::move(boxes)),
          coarsest.depth, coarsest.ranks.rank(), setup.domain.lattice(level)};
}

Block largest_block(const Setup& setup, int rank_count) {
  const Block first({}, setup.grid(), partition_of(setup, rank_count), depth_of_ghosts(setup), 0);
  const auto size = [&](int number) { return length(to_vec3(first.stored_by(number).size())); };
  int largest = 0;
  for (int number = 1; number < first.partition.count(); ++number)
    largest = size(number) > size(largest) ? number : largest;
  return {{}, first.whole, first.partition, first.depth, largest, setup.domain.lattice()};
}

}  // namespace lbm
