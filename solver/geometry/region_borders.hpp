#pragma once

#include <set>
#include <span>
#include <utility>
#include <vector>

#include "solver/geometry/regions.hpp"
#include "solver/grid/halo.hpp"
#include "solver/surfaces/surface_set.hpp"

namespace lbm {

/// A level's block, cut into regions. Those of all levels are numbered through, from coarse to fine.
struct CutLevel {
  Block block;
  Cuts cuts;
  Regions regions;
  Index first_region;

  Index region_at(const Cell& cell) const { return first_region + regions.region_at(cell); }
};

/// Joins each rank's regions to those of the others, by way of the cells that both store; and those of each
/// level to the next, where a cell sees its parent.
class RegionBorders {
 public:
  /// The levels must outlive this.
  RegionBorders(std::span<const CutLevel> levels, const SurfaceSet& surfaces);

  /// Collective. Gives each region the least value of any that it connects to, on any rank. Regions with the
  /// same `representatives` entry count as connected too, and only that one's value is read and set.
  void spread_least(std::vector<Index>& values, const std::vector<Index>& representatives = {}) const;

 private:
  void join_levels(const CutLevel& coarse, const CutLevel& fine, const SurfaceSet& surfaces);

  std::span<const CutLevel> levels_;
  std::vector<Halo> halos_;
  std::set<std::pair<Index, Index>> across_levels_;
};

}  // namespace lbm
