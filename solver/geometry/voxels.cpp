#include "solver/geometry/voxels.hpp"

#include <fmt/format.h>

#include "solver/base/parallel.hpp"
#include "solver/base/text.hpp"
#include "solver/geometry/cut_finder.hpp"
#include "solver/geometry/edge_links.hpp"
#include "solver/geometry/geometry_report.hpp"

namespace lbm {
namespace {

/// Whether a triangle lies in a face that is periodic or has a boundary of its own.
bool lies_in_named_face(const Setup& setup, const Patches& patches, const Triangle& triangle) {
  for (int face = 0; face < face_count; ++face) {
    const int axis = face_axis(face);
    const double level = face_sign(face) < 0 ? -0.5 : setup.domain.cells[axis] - 0.5;
    const auto is_level = [&](const Vec3& corner) {
      return std::abs(setup.domain.lattice().to_lattice(corner)[axis] - level) < flush_distance;
    };
    const bool is_named = setup.domain.periodic[axis] || patches.is_claimed(face);
    if (is_named && std::all_of(triangle.begin(), triangle.end(), is_level)) return true;
  }
  return false;
}

SurfaceSet repair_parts(const Setup& setup, Geometry::TurningParts turning) {
  std::vector<Surface> surfaces;
  for (const Part& part : setup.parts) {
    const bool is_left_out = part.spin && !setup.turning_frame && turning == Geometry::TurningParts::left_out;
    surfaces.emplace_back(is_left_out ? Mesh{.solid_names = part.mesh.solid_names} : part.mesh, part.holes);
  }
  return SurfaceSet(std::move(surfaces));
}

std::vector<bool> open_ends_of(const Setup& setup, const Patches& patches, const Surface& surface) {
  std::vector<bool> is_open(surface.mesh().faces.size());
  if (!setup.domain.air_at || !surface.encloses(*setup.domain.air_at)) return is_open;
  for (int face = 0; face < std::ssize(is_open); ++face)
    is_open[face] = lies_in_named_face(setup, patches, surface.mesh().triangle(face));
  return is_open;
}

std::vector<Cut> cuts_of_part(const Block& block, const CellRuns& known, const Geometry& geometry,
                              int index) {
  const Surface& surface = geometry.surfaces[index];
  Mesh mesh{surface.mesh().vertices, surface.mesh().faces};
  for (Vec3& vertex : mesh.vertices) vertex = block.lattice.to_lattice(vertex);
  std::vector<int> triangles;
  for (int face = 0; face < std::ssize(mesh.faces); ++face) {
    if (!geometry.is_open_end[index][face]) triangles.push_back(face);
  }
  std::vector<Cut> cuts = find_cuts(block, known, mesh, triangles, index);
  if (!geometry.lies_on_top[index]) return cuts;
  for (Cut& cut : cuts) cut.fraction = std::max(0.9F * cut.fraction, cut.fraction - 1e-4F);
  return cuts;
}

void check_parts_are_seen(const Setup& setup, const Geometry& geometry,
                          const std::vector<Index>& cut_counts) {
  for (int index = 0; index < std::ssize(setup.parts); ++index) {
    const Part& part = setup.parts[index];
    if (!part.from_file || !setup.is_own(index) || cut_counts[index] > 0 ||
        std::ranges::count(geometry.is_open_end[index], true) > 0)
      continue;
    const Bounds box = setup.domain.frame.bounds_to_map(setup.domain.bounds());
    const std::string room = setup.turning_frame ? fmt::format("a cell {:.3g} m", setup.finest_cell_size())
                                                 : fmt::format("the domain {} from {}", size_text(box.size()),
                                                               point_text(box.min));
    throw SetupError("geometry." + part.name,
                     fmt::format("no surface of this part passes between the cells: it measures {}, and "
                                 "{}. Give the file's `unit` (such as mm), `scale` or "
                                 "`translate` it, or take smaller cells.",
                                 setup.domain.extent_text(part.mesh.vertices), room));
  }
}

/// Collective.
std::vector<CutLevel> cut_levels(const Setup& setup, const Geometry& geometry, const Block& coarsest) {
  // What reaches a cell in two steps starts up to so far from it.
  constexpr int layers_beyond = 2;
  std::vector<CutLevel> levels;
  std::vector<Index> cut_counts(setup.parts.size());
  Index first_region = 0;
  for (int level = 0; level < setup.level_count(); ++level) {
    const CellSet cells =
        level == 0 ? setup.region(0) : setup.region(level).grown(setup.grid(level), layers_beyond);
    Block block = level == 0 ? coarsest : finer_block(setup, coarsest, level, cells);
    const CellRuns known = block.stored_among(cells);
    std::vector<Cut> cuts;
    for (int part = 0; part < std::ssize(setup.parts); ++part) {
      const std::vector<Cut> some = cuts_of_part(block, known, geometry, part);
      cuts.insert(cuts.end(), some.begin(), some.end());
      cut_counts[part] += std::ssize(some);
    }
    Cuts found(block.grid, std::move(cuts));
    Regions regions(block, found, known);
    levels.push_back({std::move(block), std::move(found), std::move(regions), first_region});
    first_region += levels.back().regions.count();
  }
  coarsest.ranks.add_up(std::span(cut_counts));
  check_parts_are_seen(setup, geometry, cut_counts);
  return levels;
}

CellRuns find_air(const Grid& grid, const Regions& regions, const std::vector<RegionType>& types) {
  return {grid, [&](const Cell& start, std::vector<CellRun>& air) {
            for (const Regions::Run& run : regions.in_row(grid.offset(start) / grid.pitch())) {
              if (types[run.region].is_air) air.push_back({run.begin, run.end});
            }
          }};
}

std::vector<CellGroup> mark_solids(const CellRuns& air, const CellMap& cells) {
  std::vector<CellGroup> groups(cells.group_count(), {.solid = 0xffff});
  air.for_runs_in(cells.grid.box(), [&](const Cell& first, int count) {
    for (Index offset = cells.offset(first), end = offset + count; offset < end;) {
      const Index in_group = std::min<Index>(end - offset, group_size - place_in_group(offset));
      groups[group_of(offset)].solid ^= ((1U << in_group) - 1) << place_in_group(offset);
      offset += in_group;
    }
  });
  return groups;
}

/// The cells of a row that have a cut or a solid cell among their neighbours, as far as they are air.
std::vector<bool> near_surface(const Voxels& voxels, const CellRuns& all_air, const Cell& start) {
  const Grid& grid = voxels.block.grid;
  std::vector<bool> near;
  const auto mark = [&](int x) {
    near.resize(grid.cells[0]);
    for (int c = -1; c <= 1; ++c) near[grid.hop(0, x, c).position] = true;
  };
  for (int line = 0; line < 9; ++line) {
    const Index offset = grid.offset(grid.follow(start, 3 * line + 1).cell);
    for (const Cut& cut : voxels.cuts.in_row(offset / grid.pitch()))
      mark(static_cast<int>(cut.offset - offset));
    for (const Regions::Run& solid : voxels.regions.in_row(offset / grid.pitch())) {
      if (voxels.region_types[solid.region].is_air || !voxels.regions.is_known(solid.region)) continue;
      mark(solid.begin);
      mark(solid.end - 1);
      for (const CellRun& air : all_air.in_row(start)) {
        for (int x = std::max(air.begin, solid.begin); x < std::min(air.end, solid.end); ++x) near[x] = true;
      }
    }
  }
  return near;
}

/// Cuts half way the links that meet no triangle and yet must carry nothing: those into a solid cell, and
/// diagonals that slip through a crack which the axes' links do not pass. Both ends of a link come to the
/// same verdict.
std::vector<Cut> close_cracks(const Voxels& voxels) {
  const Grid& grid = voxels.block.grid;
  const CellRuns air = find_air(grid, voxels.regions, voxels.region_types);
  std::vector<std::vector<Cut>> by_row(voxels.block.own.rows().count());
  parallel_for(std::ssize(by_row), [&](Index row) {
    Cell cell = voxels.block.own.rows().start(row);
    if (air.in_row(cell).empty()) return;
    const std::vector<bool> near = near_surface(voxels, air, cell);
    for (; cell[0] < std::ssize(near); ++cell[0]) {
      if (!near[cell[0]] || !voxels.block.own.holds(cell) || !voxels.is_air(cell)) continue;
      const std::span<const Cut> own = voxels.cuts.at(grid.offset(cell));
      const Directions cut = voxels.cuts.directions_at(grid.offset(cell));
      for (int i = 0; i < direction_count; ++i) {
        const Arrival other = grid.follow(cell, i);
        if (contains(cut, i) || !other.survives || voxels.has_way_round(cell, i)) continue;
        if (!voxels.regions.is_known(voxels.regions.region_at(other.cell))) continue;
        const std::span<const Cut> nearest = own.empty() ? voxels.cuts.at(grid.offset(other.cell)) : own;
        const int part = nearest.empty() ? voxels.region_type_at(other.cell).part : nearest.front().part;
        by_row[row].push_back(
            {grid.offset(cell), 0.5, static_cast<std::uint16_t>(part), static_cast<std::uint8_t>(i)});
      }
    }
  });
  return joined(by_row);
}

/// Collective. `types` are those of all levels' regions.
Voxels voxels_of(const Setup& setup, std::shared_ptr<const Geometry> geometry, CutLevel level,
                 std::span<const RegionType> types) {
  const Block& block = level.block;
  types = types.subspan(level.first_region, level.regions.count());
  std::vector<RegionType> own_types(types.begin(), types.end());
  CellRuns uncovered = block.stored_among(setup.uncovered(block.lattice.level));
  CellRuns active = find_air(block.grid, level.regions, own_types).overlap(uncovered);
  Bricks bricks = setup.follows_air ? Bricks(active) : Bricks(block.grid);
  std::vector<CellGroup> groups = mark_solids(active, bricks.map());
  const Index active_cells = block.ranks.sum(active.count_in(block.own));
  Voxels voxels{block,
                std::move(geometry),
                std::move(uncovered),
                std::move(active),
                std::move(bricks),
                std::move(groups),
                active_cells,
                std::move(level.cuts),
                std::move(level.regions),
                std::move(own_types),
                setup.level_count() > 1 || setup.turning_frame};

  std::vector<Cut> cuts = close_cracks(voxels);
  cuts.insert(cuts.end(), voxels.cuts.all().begin(), voxels.cuts.all().end());
  std::erase_if(cuts, [&](const Cut& cut) { return !voxels.is_air(block.grid.cell_at(cut.offset)); });
  voxels.cuts = Cuts(block.grid, std::move(cuts));
  return voxels;
}

/// A model in another unit than was thought may swallow the domain.
[[noreturn]] void refuse_for_lack_of_air(const Setup& setup) {
  for (const BoundaryCondition& boundary : setup.boundaries) {
    if (!lets_air_in(boundary) || !boundary.within || setup.domain.air_at) continue;
    throw SetupError("boundaries." + boundary.name + ".within",
                     "no air lies at this patch: it misses its surface, is smaller than a cell, or is "
                     "covered. Move or widen "
                     "it; or, if the air is inside a closed part, name a point of it in `domain.air_at`.");
  }
  std::string hint;
  for (const Part& part : setup.parts) hint += doubt_about_unit(part, setup.domain);
  throw SetupError("geometry",
                   "the parts leave no air, or none at an inlet. If the air is inside one of them, name a "
                   "point of it in `domain.air_at`." +
                       hint);
}

}  // namespace

Geometry::Geometry(const Setup& setup, TurningParts turning)
    : surfaces(repair_parts(setup, turning)), patches(setup, surfaces) {
  for (int part = 0; part < surfaces.count(); ++part) {
    is_open_end.push_back(open_ends_of(setup, patches, surfaces[part]));
    const std::optional<Conductor>& conductor = setup.parts[part].conductor;
    lies_on_top.push_back(conductor && conductor->thickness);
  }
}

std::optional<MetWall> Geometry::first_wall(const Vec3& from, const Vec3& way, double reach) const {
  std::optional<MetWall> first;
  surfaces.for_crossings(from, way, reach, [&](int part, int face, double share) {
    if (is_open_end[part][face] || (first && first->share <= share)) return;
    first = {share, normalized(area_vector(surfaces[part].mesh().triangle(face)))};
  });
  return first;
}

CellSet Voxels::own_active() const {
  std::vector<RowRun> runs;
  active.for_runs_in(block.own, [&](const Cell& first, int count) {
    const auto [x, y, z] = block.origin + first;
    runs.push_back({z, y, x, x + count});
  });
  return CellSet(std::move(runs));
}

bool Voxels::has_way_round(const Cell& cell, int direction) const {
  if (direction == rest_direction) return true;
  for (int axis = 0; axis < 3; ++axis) {
    const int sign = component(direction, axis);
    if (sign == 0) continue;
    const Arrival step = block.grid.follow(cell, along(axis, sign));
    if ((step.cell == cell || is_open(cell, along(axis, sign))) && is_air(step.cell) &&
        has_way_round(step.cell, direction - sign * place_value(axis))) {
      return true;
    }
  }
  return false;
}

Hit hit_along(const Voxels& voxels, const Cell& cell, int direction) {
  const Block& block = voxels.block;
  for (const Cut& cut : voxels.cuts.at(block.grid.offset(cell))) {
    if (cut.direction == direction) return voxels.patches().hit_of(block, cut);
  }
  int axis = 0;
  while (axis < 2 && block.grid.hop(axis, cell[axis], component(direction, axis)).survives) ++axis;
  return voxels.patches().hit_at_face(block, cell, direction, face_of(axis, component(direction, axis)));
}

PointStencil visible_air(const Voxels& voxels, const Vec3& point, double slack) {
  return visible_neighbours(
      voxels.block, voxels.surfaces(), point, [&](const Cell& cell) { return voxels.is_air(cell); }, slack);
}

PointStencil visible_active(const Voxels& voxels, const Vec3& point) {
  PointStencil stencil = visible_air(voxels, point);
  if (!voxels.is_one_of_several || stencil.empty()) return stencil;
  Directions active = 0;
  for (int i = 0; i < direction_count; ++i) {
    const Arrival other = voxels.block.grid.follow(stencil.home, i);
    active |= other.survives && voxels.is_active(other.cell) ? bit(i) : 0;
  }
  if ((stencil.cells & ~active) == 0) return stencil;
  stencil.cells &= active;
  if (contains(stencil.cells, rest_direction))
    stencil.stay_on_level(active & ~voxels.cuts.directions_at(voxels.block.grid.offset(stencil.home)));
  return stencil;
}

double air_cells_in(const VoxelLevels& levels) {
  double cells = 0;
  for (const Voxels& voxels : levels)
    cells += static_cast<double>(voxels.active_cells) * voxels.block.lattice.volume_share();
  return cells;
}

double active_cells_in(const VoxelLevels& levels) {
  double cells = 0;
  for (const Voxels& voxels : levels) cells += static_cast<double>(voxels.active_cells);
  return cells;
}

VoxelLevels voxelize(const Setup& setup, const std::shared_ptr<const Geometry>& geometry,
                     const Block& coarsest, Diagnostics& diagnostics) {
  std::vector<CutLevel> cut = cut_levels(setup, *geometry, coarsest);
  const std::vector<RegionType> types = classify_regions(setup, cut, geometry->surfaces, geometry->patches);
  VoxelLevels levels;
  for (CutLevel& level : cut) levels.push_back(voxels_of(setup, geometry, std::move(level), types));
  if (air_cells_in(levels) == 0) refuse_for_lack_of_air(setup);
  report_geometry(setup, levels, diagnostics);
  for (Voxels& voxels : levels) {
    continue_walls_through_openings(voxels);
    cut_links_round_edges(voxels);
  }
  return levels;
}

}  // namespace lbm
