#include "solver/geometry/voxels.hpp"

#include <fmt/core.h>

#include "solver/geometry/cut_finder.hpp"
#include "solver/geometry/edge_links.hpp"
#include "solver/geometry/geometry_report.hpp"
#include "solver/parallel.hpp"
#include "solver/text.hpp"

namespace lbm {
namespace {

/// Whether a triangle lies in a face that is periodic or has a boundary of its own.
bool lies_in_named_face(const Setup& setup, const Patches& patches, const Triangle& triangle) {
  for (int face = 0; face < face_count; ++face) {
    const int axis = face_axis(face);
    const double level = face_sign(face) < 0 ? -0.5 : setup.domain.cells[axis] - 0.5;
    const auto is_level = [&](const Vec3& corner) {
      return std::abs(setup.domain.to_lattice(corner)[axis] - level) < flush_distance;
    };
    const bool is_named = setup.domain.periodic[axis] || patches.is_claimed(face);
    if (is_named && std::all_of(triangle.begin(), triangle.end(), is_level)) return true;
  }
  return false;
}

std::vector<Surface> repair_parts(const Setup& setup) {
  std::vector<Surface> surfaces;
  for (const Part& part : setup.parts) surfaces.emplace_back(part.mesh, part.holes);
  return surfaces;
}

std::vector<bool> open_ends_of(const Setup& setup, const Patches& patches, const Surface& surface) {
  std::vector<bool> is_open(surface.mesh().faces.size());
  if (!setup.domain.air_at || !surface.encloses(*setup.domain.air_at)) return is_open;
  for (int face = 0; face < std::ssize(is_open); ++face)
    is_open[face] = lies_in_named_face(setup, patches, surface.mesh().triangle(face));
  return is_open;
}

std::vector<Cut> cuts_of_part(const Setup& setup, const Block& block, const Scenery& scenery, int index) {
  const Part& part = setup.parts[index];
  const Surface& surface = scenery.surfaces[index];
  Mesh mesh{surface.mesh().vertices, surface.mesh().faces};
  for (Vec3& vertex : mesh.vertices) vertex = setup.domain.to_lattice(vertex);
  std::vector<int> triangles;
  for (int face = 0; face < std::ssize(mesh.faces); ++face) {
    if (!scenery.is_open_end[index][face]) triangles.push_back(face);
  }
  std::vector<Cut> cuts = find_cuts(block, mesh, triangles, index);
  if (part.from_file && triangles.size() == mesh.faces.size() && !block.ranks.any(!cuts.empty())) {
    const Bounds box = setup.domain.frame.bounds_to_map(setup.domain.bounds());
    throw SetupError("geometry." + part.name,
                     fmt::format("no surface of this part passes between the cells: it measures {}, and "
                                 "the domain {} from {}. Give the file's `unit` (such as mm), `scale` or "
                                 "`translate` it, or take smaller cells.",
                                 setup.domain.extent_text(part.mesh.vertices), size_text(box.size()),
                                 point_text(box.min)));
  }
  return cuts;
}

void mark_solids(Voxels& voxels) {
  const Grid& grid = voxels.block.grid;
  const Box& own = voxels.block.own;
  const auto mark = [&](Index begin, Index end) {
    for (Index offset = begin; offset < end; ++offset) {
      voxels.groups[offset / CellGroup::size].solid |= 1U << (offset % CellGroup::size);
    }
  };
  for (Index row = 0; row < grid.rows().count(); ++row) {
    const Index start = row * grid.pitch();
    for (const Regions::Run& run : voxels.regions.in_row(row)) {
      if (!voxels.fillings[run.region].is_air) {
        mark(start + run.begin, start + run.end);
      } else if (own.rows().holds(grid.rows().start(row))) {
        voxels.air_cells += std::max(0, std::min(run.end, own.end[0]) - std::max(run.begin, own.begin[0]));
      }
    }
    mark(start + grid.cells[0], start + grid.pitch());
  }
  voxels.air_cells = voxels.block.ranks.sum(voxels.air_cells);
}

/// The cells of a row that have a cut or a solid cell among their neighbours.
std::vector<bool> near_surface(const Voxels& voxels, const Cell& start) {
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
    for (const Regions::Run& run : voxels.regions.in_row(offset / grid.pitch())) {
      for (int x = run.begin; !voxels.fillings[run.region].is_air && x < run.end; ++x) mark(x);
    }
  }
  return near;
}

/// Cuts half way the links that meet no triangle and yet must carry nothing: those into a solid cell, and
/// diagonals that slip through a crack which the axes' links do not pass. Both ends of a link come to the
/// same verdict.
std::vector<Cut> close_cracks(const Voxels& voxels) {
  const Grid& grid = voxels.block.grid;
  std::vector<std::vector<Cut>> by_row(voxels.block.own.rows().count());
  parallel_for(std::ssize(by_row), [&](Index row) {
    Cell cell = voxels.block.own.rows().start(row);
    const std::vector<bool> near = near_surface(voxels, cell);
    for (; cell[0] < std::ssize(near); ++cell[0]) {
      if (!near[cell[0]] || !voxels.block.own.holds(cell) || !voxels.is_air(cell)) continue;
      const std::span<const Cut> own = voxels.cuts.at(grid.offset(cell));
      const Directions cut = voxels.cuts.directions_at(grid.offset(cell));
      for (int i = 0; i < direction_count; ++i) {
        const Arrival other = grid.follow(cell, i);
        if (contains(cut, i) || !other.survives || voxels.has_way_round(cell, i)) continue;
        const std::span<const Cut> nearest = own.empty() ? voxels.cuts.at(grid.offset(other.cell)) : own;
        const int part = nearest.empty() ? voxels.filling_at(other.cell).part : nearest.front().part;
        by_row[row].push_back(
            {grid.offset(cell), 0.5, static_cast<std::uint16_t>(part), static_cast<std::uint8_t>(i)});
      }
    }
  });
  return joined(by_row);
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

Scenery::Scenery(const Setup& setup) : surfaces(repair_parts(setup)), patches(setup, surfaces) {
  for (const Surface& surface : surfaces) is_open_end.push_back(open_ends_of(setup, patches, surface));
}

std::optional<MetWall> Scenery::first_wall(const Vec3& from, const Vec3& way, double reach) const {
  std::optional<MetWall> first;
  for (int part = 0; part < std::ssize(surfaces); ++part) {
    const Surface& surface = surfaces[part];
    surface.for_crossings(from, way, reach, [&](int face, double share) {
      if (is_open_end[part][face] || (first && first->share <= share)) return;
      first = {share, normalized(area_vector(surface.mesh().triangle(face)))};
    });
  }
  return first;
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

std::vector<Neighbour> visible_air(const Setup& setup, const Voxels& voxels, const Vec3& point,
                                   double slack) {
  return visible_neighbours(
      setup.domain, voxels.block, voxels.surfaces(), point,
      [&](const Cell& cell) { return voxels.is_air(cell); }, slack);
}

Voxels voxelize(const Setup& setup, const Block& block, Remarks& remarks) {
  const Grid& grid = block.grid;
  auto scenery = std::make_unique<const Scenery>(setup);
  std::vector<Cut> cuts;
  for (int part = 0; part < std::ssize(setup.parts); ++part) {
    const std::vector<Cut> some = cuts_of_part(setup, block, *scenery, part);
    cuts.insert(cuts.end(), some.begin(), some.end());
  }
  Cuts found(grid, std::move(cuts));
  Regions regions(block, found);
  std::vector<Filling> fillings =
      fill_regions(setup, block, scenery->surfaces, scenery->patches, found, regions);
  Voxels voxels{block,
                std::move(scenery),
                std::vector<CellGroup>(group_count(grid)),
                0,
                std::move(found),
                std::move(regions),
                std::move(fillings)};
  mark_solids(voxels);
  if (voxels.air_cells == 0) refuse_for_lack_of_air(setup);

  cuts = close_cracks(voxels);
  cuts.insert(cuts.end(), voxels.cuts.all().begin(), voxels.cuts.all().end());
  std::erase_if(cuts, [&](const Cut& cut) { return voxels.mask().is_solid(cut.offset); });
  voxels.cuts = Cuts(grid, std::move(cuts));
  report_geometry(setup, voxels, remarks);
  continue_walls_through_openings(voxels);
  return voxels;
}

}  // namespace lbm
