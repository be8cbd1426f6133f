#pragma once

#include <numeric>
#include <vector>

#include "kernels/base/number.hpp"

namespace lbm {

/// Union-find. The lowest member of a set stands for it.
class DisjointSets {
 public:
  explicit DisjointSets(Index count) : parents_(count) { std::iota(parents_.begin(), parents_.end(), 0); }

  Index find(Index member) {
    while (parents_[member] != member) member = parents_[member] = parents_[parents_[member]];
    return member;
  }

  void join(Index a, Index b) {
    a = find(a);
    b = find(b);
    parents_[std::max(a, b)] = std::min(a, b);
  }

 private:
  std::vector<Index> parents_;
};

}  // namespace lbm
