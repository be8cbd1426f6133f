#include "solver/geometry/edge_links.hpp"

#include <algorithm>

#include "solver/base/parallel.hpp"
#include "solver/geometry/cut_finder.hpp"
#include "solver/geometry/sharp_edges.hpp"

namespace lbm {
namespace {

/// A wall that a cell faces along an axis, with the cut that a diagonal link would borrow from it.
struct FacedWall {
  Cut cut;
  Vec3 normal;

  int axis() const { return dominant_axis(link_vector(cut.met_along)); }
};

/// Whether the wall of a cut, if it went on without end, would cut another link of the same cell.
bool would_cut(const Cut& cut, const Vec3& normal, int direction) {
  const double height = -cut.fraction * dot(link_vector(cut.met_along), normal);
  return height < touching_distance - dot(link_vector(direction), normal);
}

/// The walls that would cut a diagonal link of a cell if they went on without end, nearest first.
std::vector<FacedWall> walls_across(const Voxels& voxels, const Cell& cell, int direction) {
  const Patches& patches = voxels.patches();
  const Vec3 link = link_vector(direction);
  std::vector<FacedWall> walls;
  for (Cut cut : voxels.cuts.at(voxels.block.grid.offset(cell))) {
    const Vec3 way = link_vector(cut.direction);
    if (moving_axes(cut.direction) != 1 || cut.triangle < 0 || dot(way, link) <= 0) continue;
    // A sheet through the cells' centres makes them solid, and its rim is then a wall like a plate's.
    if (cut.is_edge_on && !voxels.surfaces()[cut.part].is_sheet(cut.triangle)) continue;
    cut.direction = static_cast<std::uint8_t>(direction);
    cut.leads_round_edge = true;
    const Hit hit = patches.hit_of(voxels.block, cut);
    if (!would_cut(cut, hit.normal, direction)) continue;
    if (is_wall(patches[patches.patch_at(hit)].role)) walls.push_back({cut, hit.normal});
  }
  std::stable_sort(walls.begin(), walls.end(),
                   [](const FacedWall& a, const FacedWall& b) { return a.cut.fraction < b.cut.fraction; });
  return walls;
}

/// A link leads round an edge if each of its ends lies behind a wall that the other one faces, and the air
/// has a way between them. So both ends come to the same verdict.
std::optional<Cut> cut_round_edge(const Voxels& voxels, const Cell& cell, int direction) {
  const Arrival other = voxels.block.grid.follow(cell, direction);
  if (moving_axes(direction) < 2 || !other.survives || !voxels.is_air(other.cell)) return std::nullopt;
  for (const FacedWall& near : walls_across(voxels, cell, direction)) {
    for (const FacedWall& far : walls_across(voxels, other.cell, opposite(other.direction))) {
      if (near.axis() == far.axis() || dot(near.normal, far.normal) >= sharp_cosine) continue;
      if (!voxels.has_way_round(cell, direction)) return std::nullopt;
      return near.cut;
    }
  }
  return std::nullopt;
}

/// Where a link of an air cell ends in an inlet or an outlet, the direction that leads straight into that, if
/// one does.
std::optional<int> way_into_opening(const Voxels& voxels, const Cell& cell, int direction) {
  const auto opening_along = [&](int way) -> std::optional<Hit> {
    if (voxels.is_open(cell, way) && voxels.block.grid.follow(cell, way).survives) return std::nullopt;
    const Hit hit = hit_along(voxels, cell, way);
    if (is_wall(voxels.patches()[voxels.patches().patch_at(hit)].role)) return std::nullopt;
    return hit;
  };
  for (int axis = 0; axis < 3; ++axis) {
    if (component(direction, axis) == 0) continue;
    const int straight = along(axis, component(direction, axis));
    const std::optional<Hit> hit = opening_along(straight);
    if (!hit || !lies_along(axis, hit->normal)) continue;
    if (hit->surface < face_count ? voxels.is_open(cell, direction) : opening_along(direction).has_value())
      return straight;
  }
  return std::nullopt;
}

/// A diagonal link into an opening borrows the cut of the link that runs along the opening beneath it.
std::optional<Cut> cut_beside_opening(const Voxels& voxels, const Cell& cell, int direction) {
  if (moving_axes(direction) < 2) return std::nullopt;
  const std::optional<int> straight = way_into_opening(voxels, cell, direction);
  if (!straight) return std::nullopt;
  const Patches& patches = voxels.patches();
  for (Cut cut : voxels.cuts.at(voxels.block.grid.offset(cell))) {
    if (cut.direction != direction - *straight + rest_direction) continue;
    const Hit hit = patches.hit_of(voxels.block, cut);
    if (!would_cut(cut, hit.normal, direction) || !is_wall(patches[patches.patch_at(hit)].role)) break;
    cut.direction = static_cast<std::uint8_t>(direction);
    return cut;
  }
  return std::nullopt;
}

/// Gives the links of the block's own cells at parts the cuts that `rule` finds for them.
void recut(Voxels& voxels, std::optional<Cut> (*rule)(const Voxels&, const Cell&, int)) {
  const Block& block = voxels.block;
  const std::span<const Cut> old = voxels.cuts.all();
  std::vector<Cut> cuts = parallel_collect<Cut>(std::ssize(old), [&](Index i, std::vector<Cut>& found) {
    if (i > 0 && old[i - 1].offset == old[i].offset) return;
    const Cell cell = block.grid.cell_at(old[i].offset);
    for (int direction = 0; direction < direction_count && block.own.holds(cell); ++direction) {
      if (const std::optional<Cut> cut = rule(voxels, cell, direction)) found.push_back(*cut);
    }
  });
  if (cuts.empty()) return;
  const Cuts found(block.grid, cuts);
  std::copy_if(old.begin(), old.end(), std::back_inserter(cuts),
               [&](const Cut& cut) { return !contains(found.directions_at(cut.offset), cut.direction); });
  voxels.cuts = Cuts(block.grid, std::move(cuts));
}

}  // namespace

void cut_links_round_edges(Voxels& voxels) { recut(voxels, cut_round_edge); }

void continue_walls_through_openings(Voxels& voxels) { recut(voxels, cut_beside_opening); }

}  // namespace lbm
