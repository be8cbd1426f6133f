#pragma once

#include <vector>

#include "kernels/grid.hpp"

namespace lbm {

/// A grid cut into boxes by planes across each axis. The boxes are numbered with x fastest.
class Partition {
 public:
  /// Into boxes that differ by at most one cell along each axis.
  Partition(const Triple<int>& cells, const Triple<int>& blocks);

  Triple<int> blocks() const;
  int count() const { return static_cast<int>(Box{{}, blocks()}.count()); }
  Box box(int number) const;

  /// The same boxes, in the lattice of every `stride`-th cell of `sampled`. Some may be empty there.
  Partition of_points(const Box& sampled, int stride) const;

 private:
  /// For each axis: where each box begins, and where the last one ends.
  Triple<std::vector<int>> planes_;
};

/// How many boxes to make along each axis, so that the slowest rank has the least to sweep and to exchange.
/// They are fewer than the ranks only if the grid is too small to be cut into that many.
Triple<int> choose_blocks(const Grid& grid, int ranks);

}  // namespace lbm
