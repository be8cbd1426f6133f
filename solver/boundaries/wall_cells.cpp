#include "solver/boundaries/wall_cells.hpp"

#include <cmath>
#include <functional>
#include <map>
#include <set>

#include "solver/base/parallel.hpp"
#include "solver/geometry/sharp_edges.hpp"

namespace lbm {
namespace {

/// In cells. Air that slips up to a sharp edge follows it round, and a cube then has half of its drag. So
/// there is no slip within this distance of the edge, on either side. It is just short of 3, where rays would
/// graze a face that passes through cell centres.
constexpr double edge_reach = 2.999;

struct WallLink {
  int direction;
  double fraction;
  Vec3 normal;
  double roughness;

  /// A wall's links of all directions together stand for its area.
  double area() const { return 6 * weight(direction) * std::abs(dot(link_vector(direction), normal)); }
};

/// A wall's velocity u gives its links wall terms whose sum is M u. This inverts the part of M that lies
/// along the wall, and leaves out a direction in which the links have no hold.
std::array<float, 6> velocity_per_wall_term(const std::vector<WallLink>& links, const Vec3& normal) {
  const auto stiffness = [&](const Vec3& a, const Vec3& b) {
    double sum = 0;
    for (const WallLink& link : links) {
      const Vec3 c = link_vector(link.direction);
      sum += 6 * weight(link.direction) * dot(c, a) * dot(c, b);
    }
    return sum;
  };
  const Vec3 first = perpendicular_to(normal);
  const Vec3 second = cross(normal, first);
  const double turn =
      std::atan2(2 * stiffness(first, second), stiffness(first, first) - stiffness(second, second)) / 2;
  const Vec3 principal = std::cos(turn) * first + std::sin(turn) * second;
  constexpr double least_hold = 1e-3;
  std::array<float, 6> matrix{};
  for (const Vec3& way : {principal, cross(normal, principal)}) {
    const double hold = stiffness(way, way);
    const double inverse = hold / (hold * hold + least_hold * least_hold);
    for (int a = 0; a < 3; ++a) {
      matrix[a] += static_cast<float>(inverse * way[a] * way[a]);
      matrix[3 + a] += static_cast<float>(inverse * way[(a + 1) % 3] * way[(a + 2) % 3]);
    }
  }
  return matrix;
}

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

WallCell wall_of(const Setup& setup, const Voxels& voxels, const BoundaryCell& entry, const CutLink* link) {
  const Grid& grid = voxels.block.grid;
  const Cell cell = grid.cell_at(entry.offset);
  std::vector<WallLink> links;
  bool moves = false;
  for (int i = 0; i < direction_count; link += contains(entry.cut, i++) ? 1 : 0) {
    if (!contains(entry.cut, i)) continue;
    const Patches::Patch& patch = voxels.patches()[link->patch];
    moves = moves || patch.role == Role::moving_wall;
    if (!is_wall(patch.role)) continue;
    const Hit hit = patch.surface < face_count
                        ? voxels.patches().hit_at_face(voxels.block, cell, i, patch.surface)
                        : hit_along(voxels, cell, i);
    links.push_back({i, link->cut_fraction * CutLink::fraction_unit, hit.normal,
                     roughness_of(setup, patch) / voxels.block.lattice.cell_size});
  }
  Vec3 facing{};
  double area = 0;
  for (const WallLink& each : links) {
    facing = facing + each.area() * each.normal;
    area += each.area();
  }
  // Walls on opposite sides make a gap that is too narrow for any law.
  if (length(facing) <= 0.5 * area) return {};
  const Vec3 normal = normalized(facing);
  if (way_out(grid, entry, normal, [](int /*direction*/) { return true; }) < 0) return {};
  int out = way_out(grid, entry, normal, [&](int i) { return voxels.is_active(grid.follow(cell, i).cell); });
  // If another level has all cells farther out, the cell is its own sample.
  if (out < 0) out = rest_direction;

  WallCell wall{.sample = grid.offset(grid.follow(cell, out).cell),
                .normal = to_floats(normal),
                .area = static_cast<float>(area),
                .velocity_per_wall_term = velocity_per_wall_term(links, normal)};
  double distance = 0;
  double roughness = 0;
  Vec3 step{};
  for (const WallLink& each : links) {
    wall.links |= bit(each.direction);
    step = step + 6 * weight(each.direction) * link_vector(each.direction);
    distance +=
        each.area() / area * dot(link_vector(out) - each.fraction * link_vector(each.direction), each.normal);
    roughness += each.area() / area * each.roughness;
  }
  const double height = distance - dot(link_vector(out), normal);
  wall.unresolved_share = static_cast<float>(unresolved_share_at(height));
  wall.moves = moves;
  wall.at_edge = is_at_sharp_edge(voxels, cell, entry.cut, {normal, height});
  wall.slips = !wall.at_edge && length(facing) > 0.9 * area &&
               !is_near_sharp_edge(voxels, cell, {normal, height}, edge_reach);
  step = step - dot(step, normal) * normal;
  if (length(step) > 1e-9) wall.step = to_floats(step);
  wall.distance = static_cast<float>(std::max(distance, 0.5));
  wall.rough_speed = rough_wall_speed(wall.distance, static_cast<float>(roughness));
  return wall;
}

}  // namespace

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

  std::vector<ExactSum> areas(count);
  for (std::size_t i = 0; i < walls.size(); ++i) {
    if (walls[i].links == 0) continue;
    walls[i].region = numbers.at(body_of(i));
    areas[walls[i].region].add(walls[i].area);
  }
  ranks.add_up(std::span(areas));
  for (WallCell& wall : walls)
    wall.share_of_region = wall.links == 0 ? 0 : static_cast<float>(wall.area / areas[wall.region].value());
  return count == 0 ? WallList{} : WallList{std::move(walls), count};
}

}  // namespace lbm
