#include "solver/ranks/block.hpp"

namespace lbm {
namespace {

bool wraps_between_ranks(const Block& block, int axis) {
  return block.whole.sides[face_of(axis, 1)] == Side::periodic && block.partition.blocks()[axis] > 1;
}

}  // namespace

Block::Block(Ranks team, const Grid& whole_grid, Partition cut, int ghost_depth, int number)
    : ranks(std::move(team)), whole(whole_grid), partition(std::move(cut)), depth(ghost_depth) {
  const Box stored = stored_by(number);
  origin = stored.begin;
  own = partition.box(number).shifted(Cell{} - origin);
  grid = {stored.size(), whole.sides};
  for (int axis = 0; axis < 3; ++axis) {
    const bool wraps = wraps_between_ranks(*this, axis);
    if (wraps || stored.begin[axis] > 0) grid.sides[face_of(axis, -1)] = Side::closed;
    if (wraps || stored.end[axis] < whole.cells[axis]) grid.sides[face_of(axis, 1)] = Side::closed;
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

}  // namespace lbm
