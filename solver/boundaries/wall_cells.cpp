#include "solver/boundaries/wall_cells.hpp"

#include <cmath>
#include <functional>
#include <map>
#include <set>

#include "solver/base/parallel.hpp"
#include "solver/boundaries/wall_links.hpp"
#include "solver/geometry/rays.hpp"

namespace lbm {
namespace {

/// Of the links that `counts`, the open one that leads most nearly straight away from the wall; negative if
/// none does.
int way_out(const Grid& grid, const BoundaryCell& entry, const Vec3& normal,
            const std::function<bool(int)>& counts) {
  int best = -1;
  double best_cosine = 0.5;
  for (int i = 0; i < direction_count; ++i) {
    if (i == rest_direction || contains(entry.cut, i) ||
        grid.follow(grid.cell_at(entry.offset), i).direction != i)
      continue;
    if (const double cosine = dot(normalized(link_vector(i)), normal);
        cosine > best_cosine + 1e-9 && counts(i)) {
      best = i;
      best_cosine = cosine;
    }
  }
  return best;
}

/// A sheet through the cells' centres makes them solid. Its rim is still no wall across the links in its
/// plane.
Vec3 normal_at_rim(const Voxels& voxels, const Hit& hit) {
  const Surface& part = voxels.surfaces()[hit.surface - face_count];
  const Vec3 area = area_vector(part.mesh().triangle(hit.triangle));
  if (!part.is_sheet(hit.triangle) || length(area) == 0) return hit.normal;
  // Either side will do, but the winding must not decide.
  return (area[dominant_axis(area)] < 0 ? -1 : 1) * normalized(area);
}

/// Air leaves the tip of a blade midway between its sides, whichever of them a link from beyond happens to
/// meet.
Vec3 normal_beyond_tip(const Voxels& voxels, const Hit& hit, int direction) {
  const Vec3 through = 0.5 * voxels.block.lattice.cell_size * link_vector(direction);
  const std::optional<MetWall> back = cast_ray(voxels, hit.point + through, -0.99 * through);
  return back && dot(back->normal, hit.normal) < blade_cosine ? normalized(hit.normal - back->normal)
                                                              : hit.normal;
}

WallCell wall_of(const Setup& setup, const Voxels& voxels, const BoundaryCell& entry, const CutLink* link) {
  const Grid& grid = voxels.block.grid;
  const Cell cell = grid.cell_at(entry.offset);
  const double cell_size = voxels.block.lattice.cell_size;
  WallCell wall{};
  wall.sample = entry.offset;
  std::vector<WallLink> links;
  bool faces_surface = false;
  for (int face = 0; face < face_count; ++face)
    faces_surface = faces_surface || contains(entry.cut, outward(face));
  double roughness = 0;
  double total = 0;
  for (int i = 0; i < direction_count; link += contains(entry.cut, i++) ? 1 : 0) {
    if (!contains(entry.cut, i)) continue;
    const Patches::Patch& patch = voxels.patches()[link->patch];
    if (!is_wall(patch.role)) continue;
    const Hit hit = patch.surface < face_count
                        ? voxels.patches().hit_at_face(voxels.block, cell, i, patch.surface)
                        : hit_along(voxels, cell, i);
    const Vec3 normal = hit.is_edge_on                        ? normal_at_rim(voxels, hit)
                        : hit.triangle >= 0 && !faces_surface ? normal_beyond_tip(voxels, hit, i)
                                                              : hit.normal;
    const WallLink& added =
        links.emplace_back(WallLink{i, link->cut_fraction * CutLink::fraction_unit, normal});
    wall.links |= bit(i);
    wall.moves = wall.moves || patch.role == Role::moving_wall;
    wall.area += static_cast<float>(added.importance());
    roughness += added.importance() * roughness_of(setup, patch) / cell_size;
    total += added.importance();
    for (int axis = 0; axis < 3; ++axis)
      wall.step[axis] = static_cast<std::int8_t>(
          wall.step[axis] + std::lround(6 * weight(i) / WallCell::step_unit) * component(i, axis));
  }
  if (links.empty()) return wall;

  WallPlane plane = mean_plane(links);
  const std::optional<SharpEdge> edge =
      setup.models_walls ? find_sharp_edge(voxels, cell, plane) : std::nullopt;
  // Off the very edge, it must not matter which face the links happen to meet.
  wall.is_at_edge = edge && edge->faces[0].height > 0 && edge->faces[1].height > 0;
  if (edge && wall.is_at_edge)
    plane = {normalized(edge->faces[0].normal + edge->faces[1].normal),
             std::hypot(edge->faces[0].height, edge->faces[1].height)};
  const auto& [normal, height] = plane;
  wall.normal = to_floats(normal);
  // Mass goes back where it arises, so that a distant floor hardly changes a body's flow.
  const Vec3 step = WallCell::step_unit * to_vec3({wall.step[0], wall.step[1], wall.step[2]});
  wall.share_of_region =
      static_cast<float>(length(step - dot(step, normal) * normal) + (edge ? 1 : 0.05) * wall.area);
  // With no way out, the cell lies in a gap that is too narrow for any law.
  const int straightest = way_out(grid, entry, normal, [](int /*direction*/) { return true; });
  if (straightest < 0) return wall;
  int out = way_out(grid, entry, normal, [&](int i) { return voxels.is_active(grid.follow(cell, i).cell); });
  // If another level has all cells farther out, the cell is its own sample.
  if (out < 0) out = rest_direction;

  const double distance = std::max(height + dot(link_vector(out), normal), 0.5);
  roughness /= total;
  wall.sample = grid.offset(grid.follow(cell, out).cell);
  wall.law = wall_law_at(setup, voxels, voxels.block.centre(cell) - height * cell_size * normal, normal,
                         distance, roughness);
  wall.height = static_cast<float>(height);
  // Slip follows the sample. If that slipped along a wall opposite, nothing would hold either.
  if (!cast_ray(voxels, voxels.block.centre(cell), 2 * cell_size * link_vector(straightest)))
    wall.slip_ways = slip_ways(links, normal, edge);
  return wall;
}

}  // namespace

WallLaw wall_law_at(const Setup& setup, const Voxels& voxels, const Vec3& point, const Vec3& normal,
                    double distance, double roughness) {
  WallLaw law{static_cast<float>(distance), 0,
              rough_wall_speed(static_cast<float>(distance), static_cast<float>(roughness))};
  if (!setup.models_walls) return law;
  // A passage that is wider than this is turbulent wherever the grid does not resolve its walls.
  const double widest = distance * laminar_passage_reynolds / resolved_wall_reynolds;
  const Vec3 step = voxels.block.lattice.cell_size * normal;
  const std::optional<MetWall> opposite =
      cast_ray(voxels, point + distance * step, (widest - distance) * step);
  law.length =
      static_cast<float>(distance * (opposite ? std::lerp(distance / widest, 1.0, opposite->share) : 1));
  return law;
}

double roughness_of(const Setup& setup, const Patches::Patch& patch) {
  return patch.boundary == Patches::no_boundary ? 0 : setup.boundaries[patch.boundary].roughness_length;
}

WallList list_walls(const Setup& setup, const Voxels& voxels, const LinkList& list) {
  const Ranks& ranks = voxels.block.ranks;
  std::vector<WallCell> walls(list.cells.size());
  parallel_for(std::ssize(walls), [&](Index i) {
    walls[i] = wall_of(setup, voxels, list.cells[i], &list.links[list.cells[i].first_link]);
  });
  const auto body_of = [&](std::size_t i) {
    return voxels.region_type_at(voxels.block.grid.cell_at(list.cells[i].offset)).fluid_region;
  };
  std::set<Index> own;
  for (std::size_t i = 0; i < walls.size(); ++i) {
    if (walls[i].links != 0) own.insert(body_of(i));
  }
  std::map<Index, int> numbers;
  int count = 0;
  for (const Index region : ranks.united(own)) numbers[region] = count++;

  std::vector<ExactSum> totals(count);
  for (std::size_t i = 0; i < walls.size(); ++i) {
    if (walls[i].links == 0) continue;
    walls[i].region = numbers.at(body_of(i));
    totals[walls[i].region].add(walls[i].share_of_region);
  }
  ranks.add_up(std::span(totals));
  for (WallCell& wall : walls)
    wall.share_of_region =
        wall.links == 0 ? 0 : static_cast<float>(wall.share_of_region / totals[wall.region].value());
  return count == 0 ? WallList{} : WallList{std::move(walls), count};
}

}  // namespace lbm
