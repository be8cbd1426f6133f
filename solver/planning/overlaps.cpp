#include "solver/planning/overlaps.hpp"

#include "solver/turning/overlap_cells.hpp"

namespace lbm {
namespace {

std::vector<CellGroup> without_cells(const Voxels& voxels, const CellSet& cells) {
  std::vector<CellGroup> groups = voxels.groups;
  for_air_among(voxels, cells, [&](const Cell& cell) {
    const Index offset = voxels.bricks.map().offset(cell);
    groups[group_of(offset)].solid |= 1U << place_in_group(offset);
  });
  return groups;
}

/// The mass that slips through foreign walls goes to a body of air of its own, to which none is given back.
void restrict_walls(const Ranks& ranks, CellMask stepped, CellMask counted, BoundaryList& list) {
  WallList& walls = list.walls;
  if (walls.region_count == 0) return;
  std::vector<ExactSum> totals(walls.region_count + 1);
  for (std::size_t i = 0; i < walls.cells.size(); ++i) {
    WallCell& wall = walls.cells[i];
    if (stepped.is_solid(wall.sample)) wall.sample = list.cells[i].offset;
    if (counted.is_solid(list.cells[i].offset)) {
      wall.region = walls.region_count;
      wall.share_of_region = 0;
    }
    totals[wall.region].add(wall.share_of_region);
  }
  ranks.add_up(std::span(totals));
  for (WallCell& wall : walls.cells) {
    if (wall.share_of_region > 0)
      wall.share_of_region = static_cast<float>(wall.share_of_region / totals[wall.region].value());
  }
  ++walls.region_count;
}

void restrict_boundary(const Voxels& voxels, CellMask stepped, CellMask counted, BoundaryList& list) {
  restrict_walls(voxels.block.ranks, stepped, counted, list);
  const CellMap cells = voxels.bricks.map();
  std::vector<BoundaryCell> kept;
  std::vector<WallCell> walls;
  for (std::size_t n = 0; n < list.cells.size(); ++n) {
    BoundaryCell cell = list.cells[n];
    if (stepped.is_solid(cell.offset)) continue;
    for (int i = 0; i < direction_count && counted.is_solid(cell.offset); ++i) {
      if (!contains(cell.cut, i)) continue;
      list.links[cell.link_along(i)].patch = static_cast<std::uint16_t>(voxels.patches().nobodys());
      if (stepped.is_solid(cells.offset(cells.grid.follow(cells.cell_at(cell.offset), i).cell)))
        cell.leaking &= ~bit(i);
    }
    kept.push_back(cell);
    if (list.walls.region_count > 0) walls.push_back(list.walls.cells[n]);
  }
  list.cells = std::move(kept);
  list.walls.cells = std::move(walls);
}

void restrict_sites(CellMask stepped, CellMask counted, ScalarConditions& conditions) {
  ScalarConditions kept{.starts = {0}};
  for (std::size_t n = 0; n < conditions.offsets.size(); ++n) {
    if (stepped.is_solid(conditions.offsets[n])) continue;
    kept.offsets.push_back(conditions.offsets[n]);
    for (Index site = conditions.starts[n]; site < conditions.starts[n + 1]; ++site)
      kept.sites.emplace_back(conditions.sites[site]).is_foreign = counted.is_solid(conditions.offsets[n]);
    kept.starts.push_back(std::ssize(kept.sites));
  }
  conditions.offsets = std::move(kept.offsets);
  conditions.starts = std::move(kept.starts);
  conditions.sites = std::move(kept.sites);
}

}  // namespace

void mask_overlap(LevelPlan& level) {
  if (level.overlap.foreign.empty()) return;
  level.lists.stepped_groups = without_cells(level.voxels, level.overlap.idle);
  level.lists.counted_groups = without_cells(level.voxels, level.overlap.foreign);
}

void leave_to_other_grids(LevelPlan& level) {
  if (level.overlap.foreign.empty()) return;
  const Voxels& voxels = level.voxels;
  LevelLists& lists = level.lists;
  const CellMask stepped{lists.stepped_groups.data()};
  const CellMask counted{lists.counted_groups.data()};
  restrict_boundary(voxels, stepped, counted, lists.boundary);
  restrict_sites(stepped, counted, lists.transport.conditions);
}

}  // namespace lbm
