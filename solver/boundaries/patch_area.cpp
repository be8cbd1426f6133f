#include "solver/boundaries/patch_area.hpp"

#include "solver/geometry/facets.hpp"
#include "solver/parallel.hpp"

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

/// The links along either axis of the face would measure all of a tilted wall's strip, so they share it.
void add_strips(const Domain& domain, const Voxels& voxels, const Site& site,
                std::vector<AreaElement>& strips) {
  const Vec3& inward = site.hit.normal;
  const int first_axis = (dominant_axis(inward) + 1) % 3;
  struct Strip {
    bool is_along_first;
    double width;
    Vec3 middle;
  };
  std::vector<Strip> own;
  for (const Cut& cut : voxels.cuts.at(voxels.block.grid.offset(site.cell))) {
    const Vec3 way = link_vector(cut.direction);
    if (moving_axes(cut.direction) != 1 || dot(way, inward) != 0) continue;
    const Vec3 normal = voxels.patches().hit_of(voxels.block, cut).normal;
    const Vec3 in_face = normal - dot(normal, inward) * inward;
    const double share = std::pow(dot(normalized(in_face), way), 2);
    own.push_back({way[first_axis] != 0, share * (cut.fraction - 0.5),
                   site.hit.point + domain.cell_size * (cut.fraction + 0.5) / 2 * way});
  }
  for (const Strip& strip : own) {
    // Two strips share the corner between them.
    double extent = 1;
    for (const Strip& other : own)
      extent += other.is_along_first != strip.is_along_first ? other.width / 2 : 0;
    strips.push_back({domain.bounds().nearest_to(strip.middle),
                      strip.width * extent * domain.cell_size * domain.cell_size * inward});
  }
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

std::optional<std::vector<AreaElement>> strips_of_duct(const Domain& domain, const Voxels& voxels,
                                                       const std::vector<Site>& sites) {
  std::vector<AreaElement> strips;
  std::array<Index, 3> open_ends{};
  for (const Site& site : sites) {
    if (moving_axes(site.direction) != 1) continue;
    add_strips(domain, voxels, site, strips);
    for (int face = 0; face < face_count; ++face)
      open_ends[face_axis(face)] += is_at_open_face(voxels, site.cell, face) ? 1 : 0;
  }
  const Ranks& ranks = voxels.block.ranks;
  if (std::ranges::min(ranks.sum(open_ends)) > 0 || !ranks.any(!strips.empty())) return std::nullopt;
  return strips;
}

}  // namespace lbm
