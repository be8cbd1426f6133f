#include "solver/boundaries/patch_area.hpp"

#include "solver/geometry/facets.hpp"
#include "solver/parallel.hpp"

namespace lbm {
namespace {

/// The size, in cells, of the pieces along the rim of a patch.
constexpr double rim_piece_size = 1.0 / 32;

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

std::vector<AreaElement> area_elements(const Setup& setup, const Voxels& voxels, int patch) {
  const Patches& patches = voxels.patches();
  const double cell_size = setup.domain.cell_size;
  const std::optional<Mesh>& within = setup.boundaries[patches[patch].boundary].within;
  const Bounds region = (within ? within->bounds() : setup.domain.bounds()).grown(0.01 * cell_size);
  const std::vector<Facet> facets = wetted_facets(setup, voxels, patches[patch].surface, region);

  std::vector<std::vector<AreaElement>> elements(facets.size());
  parallel_for(std::ssize(facets), [&](Index i) {
    const auto is_ours = [&](const Vec3& point) {
      Hit hit = facets[i].hit;
      hit.point = point;
      return patches.patch_at(hit) == patch;
    };
    // Only along the patch's edge are the pieces made finer.
    const auto is_small = [&](const Triangle& piece) {
      const auto corners_in = std::count_if(piece.begin(), piece.end(), is_ours);
      return corners_in == 0 || corners_in == 3 || longest_side(piece) < rim_piece_size * cell_size;
    };
    AreaElement sum{};
    double total = 0;
    subdivide(
        facets[i].corners, [](const Triangle&) { return true; }, is_small,
        [&](const Triangle& piece) {
          if (!is_ours(centroid(piece))) return;
          const double area = length(area_vector(piece));
          total += area;
          sum = {sum.point + area / total * (centroid(piece) - sum.point), sum.area + area_vector(piece)};
        });
    if (total > 0) elements[i].push_back(sum);
  });
  return joined(elements);
}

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
  const auto [fewest, most] = std::ranges::minmax(shut_ends);
  return voxels.block.ranks.any(meets_part) && (most == 2 || fewest == 1);
}

}  // namespace lbm
