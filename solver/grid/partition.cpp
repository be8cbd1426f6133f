#include "solver/grid/partition.hpp"

#include <algorithm>
#include <limits>
#include <numeric>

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

/// Where each of so many pieces ends. Each gets at least one layer.
std::vector<int> ends_of_equal_work(const std::vector<Index>& layers, int pieces) {
  std::vector<Index> before(layers.size() + 1);
  std::partial_sum(layers.begin(), layers.end(), before.begin() + 1);
  const auto count = static_cast<int>(layers.size());
  std::vector<int> ends;
  for (int piece = 1, end = 0; piece < pieces; ++piece) {
    const Index goal = before.back() * piece / pieces;
    const auto reached = static_cast<int>(std::ranges::lower_bound(before, goal) - before.begin());
    const bool overshoots = reached > 0 && before[reached] - goal > goal - before[reached - 1];
    end = std::clamp(overshoots ? reached - 1 : reached, end + 1, count - (pieces - piece));
    ends.push_back(end);
  }
  ends.push_back(count);
  return ends;
}

}  // namespace

Partition::Partition(const Triple<int>& cells, const Triple<int>& blocks) : blocks_(blocks) {
  const Box places{{}, blocks};
  for (Index number = 0; number < places.count(); ++number) {
    Box& box = boxes_.emplace_back();
    for (int axis = 0; axis < 3; ++axis) {
      const Index place = places.cell(number)[axis];
      box.begin[axis] = static_cast<int>(cells[axis] * place / blocks[axis]);
      box.end[axis] = static_cast<int>(cells[axis] * (place + 1) / blocks[axis]);
    }
  }
}

Partition::Partition(const Triple<int>& cells, const Triple<int>& blocks, const Work& work)
    : blocks_(blocks), boxes_{{{}, cells}} {
  for (int axis = 2; axis >= 0; --axis) {
    if (blocks[axis] == 1) continue;
    const std::vector<std::vector<Index>> layers = work(boxes_, axis);
    std::vector<Box> pieces;
    for (std::size_t i = 0; i < boxes_.size(); ++i) {
      Box piece = boxes_[i];
      for (const int end : ends_of_equal_work(layers[i], blocks[axis])) {
        piece.end[axis] = end;
        pieces.push_back(piece);
        piece.begin[axis] = end;
      }
    }
    boxes_ = std::move(pieces);
  }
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
