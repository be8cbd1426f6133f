#include "solver/boundaries/patch_area.hpp"

#include "solver/geometry/facets.hpp"
#include "solver/parallel.hpp"

namespace lbm {
namespace {

/// The size, in cells, of the pieces along the rim of a patch.
constexpr double rim_piece_size = 1.0 / 32;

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

}  // namespace lbm
