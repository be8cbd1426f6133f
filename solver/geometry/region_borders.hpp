#pragma once

#include "solver/geometry/regions.hpp"
#include "solver/ranks/halo.hpp"

namespace lbm {

/// Joins each rank's regions to those of the others, by way of the cells that both store.
class RegionBorders {
 public:
  /// Both must outlive this.
  RegionBorders(const Block& block, const Regions& regions)
      : block_(block), regions_(regions), halo_(block) {}

  /// Collective. Gives each region the least value of any that it connects to, on any rank. Regions with the
  /// same `representatives` entry count as connected too, and only that one's value is read and set.
  void spread_least(std::vector<Index>& values, const std::vector<Index>& representatives = {}) const;

 private:
  const Block& block_;
  const Regions& regions_;
  Halo halo_;
};

}  // namespace lbm
