#include "solver/ranks/partition.hpp"

#include <algorithm>
#include <limits>

namespace lbm {
namespace {

/// In cell updates.
double cost_of(const Grid& grid, const Triple<int>& blocks) {
  // A ghost cell is packed, sent, unpacked and collided. Planes across z are unbroken in memory. Those across
  // x take a cache line for each cell, and no row can be swept before they have arrived.
  constexpr Triple<double> ghost_cost{32, 9, 8};
  Triple<double> size;
  for (int axis = 0; axis < 3; ++axis) size[axis] = ceil_div(grid.cells[axis], blocks[axis]);
  const double volume = size[0] * size[1] * size[2];
  double cost = volume;
  for (int axis = 0; axis < 3; ++axis) {
    if (blocks[axis] == 1) continue;
    const int borders = blocks[axis] > 2 || grid.sides[face_of(axis, 1)] == Side::periodic ? 2 : 1;
    cost += ghost_cost[axis] * borders * volume / size[axis];
  }
  return cost;
}

}  // namespace

Partition::Partition(const Triple<int>& cells, const Triple<int>& blocks) {
  for (int axis = 0; axis < 3; ++axis) {
    for (Index i = 0; i <= blocks[axis]; ++i)
      planes_[axis].push_back(static_cast<int>(cells[axis] * i / blocks[axis]));
  }
}

Triple<int> Partition::blocks() const {
  const auto along_axis = [&](int axis) { return static_cast<int>(planes_[axis].size()) - 1; };
  return {along_axis(0), along_axis(1), along_axis(2)};
}

Box Partition::box(int number) const {
  const Cell place = Box{{}, blocks()}.cell(number);
  Box box;
  for (int axis = 0; axis < 3; ++axis) {
    box.begin[axis] = planes_[axis][place[axis]];
    box.end[axis] = planes_[axis][place[axis] + 1];
  }
  return box;
}

Partition Partition::of_points(const Box& sampled, int stride) const {
  Partition points = *this;
  for (int axis = 0; axis < 3; ++axis) {
    for (int& plane : points.planes_[axis]) {
      plane =
          ceil_div(std::clamp(plane, sampled.begin[axis], sampled.end[axis]) - sampled.begin[axis], stride);
    }
  }
  return points;
}

Triple<int> choose_blocks(const Grid& grid, int ranks) {
  Triple<int> best{1, 1, 1};
  double least_cost = std::numeric_limits<double>::infinity();
  for (int x = 1; x <= std::min(ranks, grid.cells[0]); ++x) {
    for (int y = 1; y <= std::min(ranks / x, grid.cells[1]); ++y) {
      const Triple<int> blocks{x, y, ranks / x / y};
      if (x * y * blocks[2] != ranks || blocks[2] > grid.cells[2] || cost_of(grid, blocks) >= least_cost)
        continue;
      best = blocks;
      least_cost = cost_of(grid, blocks);
    }
  }
  return std::isfinite(least_cost) ? best : choose_blocks(grid, ranks - 1);
}

}  // namespace lbm
