#pragma once

#include <functional>
#include <vector>

#include "kernels/grid/grid.hpp"

namespace lbm {

/// A grid cut into slabs across z, each of those into beams across y, and each of those into boxes. So boxes
/// that share a row share all their rows. They are numbered with x fastest.
class Partition {
 public:
  /// For each of some boxes that together make the grid: the work in each of its layers across an axis.
  using Work = std::function<std::vector<std::vector<Index>>(const std::vector<Box>&, int axis)>;

  /// Into boxes that differ by at most one cell along each axis.
  Partition(const Triple<int>& cells, const Triple<int>& blocks);
  /// Into boxes of equal work, as far as whole layers allow.
  Partition(const Triple<int>& cells, const Triple<int>& blocks, const Work& work);
  Partition(const Triple<int>& blocks, std::vector<Box> boxes) : blocks_(blocks), boxes_(std::move(boxes)) {}

  Triple<int> blocks() const { return blocks_; }
  int count() const { return static_cast<int>(boxes_.size()); }
  const Box& box(int number) const { return boxes_[number]; }
  const std::vector<Box>& boxes() const { return boxes_; }

 private:
  Triple<int> blocks_;
  std::vector<Box> boxes_;
};

/// How many boxes to make along each axis, so that the slowest rank has the least to sweep and to exchange.
/// They are fewer than the ranks only if the grid is too small to be cut into that many.
Triple<int> choose_blocks(const Grid& grid, int ranks);

}  // namespace lbm
