#include "solver/planning/nesting.hpp"

#include <algorithm>

#include "solver/base/parallel.hpp"
#include "solver/geometry/swept_body.hpp"
#include "solver/planning/tagging.hpp"

namespace lbm {

namespace {

/// A level's own cells between two interfaces. The rim and the cells that its slopes read then lie clear of
/// the border.
constexpr int cells_between_interfaces = 4;

/// Only a medium that resists metre by metre is the same on any cells. The rest spread one effect over a few,
/// and a fan or a rotor has one control.
bool may_span_levels(const Zone& zone, const Domain& domain) {
  if (!zone.has_passage()) return !zone.rotor;
  return zone.porous && zone.porous->is_per_metre && zone.removes.empty() &&
         std::ranges::min(zone.shape.bounds().size()) >= 2 * domain.cell_size;
}

/// An interface that runs along a wall, a cell or so from it, would share the wall's links between two
/// levels. It is moved through the wall.
CellSet through_near_walls(const Setup& setup, const Geometry& geometry, int level, const CellSet& covered) {
  const Lattice lattice = setup.domain.lattice(level - 1);
  const Grid grid = setup.grid(level - 1);
  const std::vector<Cell> rim = covered.grown(grid, 1).without(covered).cells();
  const CellSet beyond(parallel_collect<RowRun>(std::ssize(rim), [&](Index i, std::vector<RowRun>& found) {
    for (int face = 0; face < face_count; ++face) {
      Cell step{};
      step[face_axis(face)] = face_sign(face);
      if (!covered.holds(rim[i] - step)) continue;
      const Vec3 way = lattice.cell_size * to_vec3(step);
      const std::optional<MetWall> wall = geometry.first_wall(lattice.centre(rim[i]) - 1.5 * way, way, 2.5);
      if (!wall || dominant_axis(wall->normal) != face_axis(face)) continue;
      Cell cell = rim[i];
      for (int n = 0; n < cells_between_interfaces && grid.box().holds(cell); ++n, cell = cell + step)
        found.push_back(RowRun::of(cell));
    }
  }));
  return beyond.empty() ? covered : covered.with(beyond).smoothed(grid);
}

CellSet with_whole_zones(const Setup& setup, const Geometry& geometry, int level, CellSet cells,
                         const Ranks& ranks) {
  const Lattice lattice = setup.domain.lattice(level - 1);
  std::vector<Refinement> zones;
  for (const Zone& zone : setup.zones) {
    // A blade's force reaches two and a half of its widths, which is at least two of the finer cells.
    const double width = std::max(lattice.cell_size, zone.rotor ? zone.rotor->best_width() : 0);
    if (!may_span_levels(zone, setup.domain)) zones.push_back({zone.name, level, 2.5 * width, zone.shape});
  }
  const auto is_touched = [&](const Refinement& zone) {
    const Box box = cells.bounds();
    const Bounds bounds{lattice.centre(box.begin), lattice.centre(box.end - Cell{1, 1, 1})};
    return !tag_cells(setup, geometry, zone, bounds, ranks).overlap(cells).empty();
  };
  for (auto zone = std::ranges::find_if(zones, is_touched); zone != zones.end();
       zone = std::ranges::find_if(zones, is_touched)) {
    cells = cells.with(tag_cells(setup, geometry, *zone, lattice.bounds(), ranks))
                .smoothed(setup.grid(level - 1));
    zones.erase(zone);
  }
  return cells;
}

/// A grid that turns lies in one level. One that comes too near for the coarser level to hold it takes it.
CellSet with_turning_parts(const Setup& setup, int level, CellSet cells) {
  for (const std::vector<int>& parts : spinning_groups(setup)) {
    const SweptBody body(setup, parts, level - 1);
    if (!body.cells_within(overset::level_reach).overlap(cells).empty())
      cells = cells.with(body.cells_within(overset::level_reach / 2 + 0.5)).smoothed(setup.grid(level - 1));
  }
  return cells;
}

}  // namespace

void add_tags(Tags& tags, int level, const CellSet& cells) {
  if (cells.empty()) return;
  tags.resize(std::max<std::size_t>(tags.size(), level));
  tags[level - 1] = tags[level - 1].with(cells);
}

std::vector<CellSet> nest_levels(const Setup& setup, const Geometry& geometry, Tags tags,
                                 const Ranks& ranks) {
  for (auto level = static_cast<int>(tags.size()); level > 0; --level) {
    CellSet& covered = tags[level - 1];
    const Grid grid = setup.grid(level - 1);
    covered = through_near_walls(setup, geometry, level, covered.smoothed(grid));
    // Each may bring the level up to the other.
    for (CellSet before; before != covered;) {
      before = with_whole_zones(setup, geometry, level, covered, ranks);
      covered = with_turning_parts(setup, level, before);
    }
    if (level > 1) add_tags(tags, level - 1, covered.grown(grid, cells_between_interfaces).parents());
  }
  return tags;
}

}  // namespace lbm
