#include "solver/boundaries/duct_inlet.hpp"

namespace lbm {
namespace {

/// Whether a cell lies at a face of the domain that is no wall, with no part between.
bool is_at_open_face(const Voxels& voxels, const Cell& cell, int face) {
  const Block& block = voxels.block;
  const int direction = outward(face);
  Cell beyond = block.to_whole(cell);
  beyond[face_axis(face)] += face_sign(face);
  if (!voxels.is_open(cell, direction) || block.whole.holds(beyond)) return false;
  return block.grid.follow(cell, direction).survives ||
         !is_wall(voxels.patches()[voxels.patches().patch_at(hit_along(voxels, cell, direction))].role);
}

bool has_part_beside(const Voxels& voxels, const Site& site) {
  return std::ranges::any_of(voxels.cuts.at(voxels.block.grid.offset(site.cell)), [&](const Cut& cut) {
    return moving_axes(cut.direction) == 1 && dot(link_vector(cut.direction), site.hit.normal) == 0;
  });
}

}  // namespace

bool leads_into_duct(const Voxels& voxels, const std::vector<Site>& sites) {
  bool meets_part = false;
  std::array<Index, face_count> open_cells{};
  for (const Site& site : sites) {
    if (moving_axes(site.direction) != 1) continue;
    meets_part = meets_part || has_part_beside(voxels, site);
    for (int face = 0; face < face_count; ++face)
      open_cells[face] += is_at_open_face(voxels, site.cell, face) ? 1 : 0;
  }
  open_cells = voxels.block.ranks.sum(open_cells);
  std::array<int, 3> shut_ends{};
  for (int face = 0; face < face_count; ++face) shut_ends[face_axis(face)] += open_cells[face] == 0 ? 1 : 0;
  // Along its own axis an inlet always has one shut end: the far one.
  const auto [fewest, most] = std::ranges::minmax(shut_ends);
  return voxels.block.ranks.any(meets_part) && (most == 2 || fewest == 1);
}

}  // namespace lbm
