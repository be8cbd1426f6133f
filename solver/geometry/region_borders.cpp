#include "solver/geometry/region_borders.hpp"

#include <algorithm>
#include <cstring>

#include "solver/geometry/cut_finder.hpp"

namespace lbm {

RegionBorders::RegionBorders(std::span<const CutLevel> levels, const SurfaceSet& surfaces) : levels_(levels) {
  for (const CutLevel& level : levels) halos_.emplace_back(level.block);
  for (std::size_t finer = 1; finer < levels.size(); ++finer)
    join_levels(levels[finer - 1], levels[finer], surfaces);
}

void RegionBorders::join_levels(const CutLevel& coarse, const CutLevel& fine, const SurfaceSet& surfaces) {
  const Block& block = fine.block;
  // A ray between the two centres could slip through a crack, so a ball round them must be clear.
  const auto sees_parent = [&](const Cell& cell, const Cell& parent) {
    const Vec3 from = block.centre(cell);
    const Vec3 to = coarse.block.centre(parent);
    const double radius = length(to - from) / 2 + flush_distance * coarse.block.lattice.cell_size;
    return !surfaces.nearest(0.5 * (from + to), radius, [](const SurfacePoint& /*place*/) { return true; });
  };
  for (Index row = 0; row < block.own.rows().count(); ++row) {
    Cell cell = block.own.rows().start(row);
    for (const Regions::Run& run : fine.regions.in_row(block.grid.offset(cell) / block.grid.pitch())) {
      if (!fine.regions.is_known(run.region)) continue;
      Index joined = -1;
      for (cell[0] = std::max(run.begin, block.own.begin[0]); cell[0] < std::min(run.end, block.own.end[0]);
           ++cell[0]) {
        const Cell parent = ancestor_of(block.origin + cell) - coarse.block.origin;
        const std::pair regions(coarse.region_at(parent), fine.first_region + run.region);
        if (regions.first == joined || !(across_levels_.contains(regions) || sees_parent(cell, parent)))
          continue;
        joined = across_levels_.insert(regions).first->first;
      }
    }
  }
}

void RegionBorders::spread_least(std::vector<Index>& values,
                                 const std::vector<Index>& representatives) const {
  const auto value_of = [&](Index region) -> Index& {
    return values[representatives.empty() ? region : representatives[region]];
  };
  // Each round carries the values at least one block or one level farther.
  for (bool has_changed = true; levels_.front().block.ranks.any(has_changed);) {
    has_changed = false;
    const auto offer = [&](Index region, Index offered) {
      has_changed = has_changed || offered < value_of(region);
      value_of(region) = std::min(value_of(region), offered);
    };
    for (std::size_t level = 0; level < levels_.size(); ++level) {
      halos_[level].exchange(
          sizeof(Index),
          [&](const Cell& cell, void* bytes) {
            std::memcpy(bytes, &value_of(levels_[level].region_at(cell)), sizeof(Index));
          },
          [&](const Cell& ghost, const void* bytes) {
            Index offered = 0;
            std::memcpy(&offered, bytes, sizeof offered);
            offer(levels_[level].region_at(ghost), offered);
          });
    }
    for (const auto& [coarse, fine] : across_levels_) {
      offer(coarse, value_of(fine));
      offer(fine, value_of(coarse));
    }
  }
}

}  // namespace lbm
