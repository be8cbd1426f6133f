#include "solver/radiation/sunlight.hpp"

#include "kernels/base/exact_sum.hpp"
#include "solver/base/parallel.hpp"

namespace lbm {

double Sunlight::transmittance_of(int patch) const {
  const int boundary = levels_.front().patches()[patch].boundary;
  return boundary == Patches::no_boundary ? 0 : setup_.boundaries[boundary].transmittance;
}

double Sunlight::share_along(RayTracer::Ray ray) const {
  const Geometry& geometry = *levels_.front().geometry;
  double share = 1;
  // The part that the ray has entered through a window, and so will leave unhindered.
  int pane = -1;
  constexpr int most_panes = 64;
  for (int crossing = 0; crossing < most_panes; ++crossing) {
    const std::optional<Hit> hit = tracer_.trace(ray);
    if (!hit) break;
    const int patch = geometry.patches.patch_at(*hit);
    if (is_open_to_outdoors(setup_, geometry.patches[patch])) return share;
    if (hit->surface < face_count) {
      // Outside a hollow part there is no air, and the faces are no walls.
      const auto is_of_face = [&](int surfel) {
        return geometry.patches[surfels_[surfel].patch].surface == hit->surface;
      };
      const bool is_wall = crossing == 0 || surfels_.find(hit->point, hit->normal, patch, is_of_face) >= 0;
      return is_wall ? share * transmittance_of(patch) : share;
    }
    const bool leaves = hit->surface == pane;
    share *= leaves ? 1 : transmittance_of(patch);
    if (share == 0) break;
    ray = tracer_.leaving(hit->point, -1 * hit->normal, ray.direction);
    pane = !leaves && geometry.surfaces[hit->surface - face_count].encloses(ray.from) ? hit->surface : -1;
  }
  return 0;
}

std::vector<double> Sunlight::lit_areas() const {
  const double cell_area = setup_.domain.cell_size * setup_.domain.cell_size;
  const Grid grid = setup_.grid();
  std::vector<ExactSum> sums(surfels_.count());
  for (int surface = 0; surface < setup_.surface_count(); ++surface) {
    if (surface < face_count &&
        (grid.sides[surface] != Side::closed || face_sign(surface) * towards_sun_[face_axis(surface)] >= 0))
      continue;
    const std::vector<PatchPiece> pieces = wetted_pieces(setup_, levels_, surface);
    parallel_for(std::ssize(pieces), [&](Index i) {
      const auto& [facet, patch] = pieces[i];
      const double area = dot(area_vector(facet.corners), towards_sun_) * (1 - transmittance_of(patch));
      if (area <= 0 || is_open_to_outdoors(setup_, levels_.front().patches()[patch])) return;
      // The centres of the four triangles that its sides' middles cut it into.
      double share = share_along(tracer_.leaving(facet.hit.point, facet.hit.normal, towards_sun_));
      for (const Vec3& corner : facet.corners)
        share +=
            share_along(tracer_.leaving(0.5 * (facet.hit.point + corner), facet.hit.normal, towards_sun_));
      const int surfel = share > 0 ? surfels_.find(facet.hit.point, facet.hit.normal, patch) : -1;
      if (surfel >= 0) sums[surfel].add_atomically(ExactSum::of(share / 4 * area / cell_area));
    });
  }
  levels_.front().block.ranks.add_up(std::span(sums));
  std::vector<double> areas;
  for (const ExactSum& sum : sums) areas.push_back(cell_area * sum.value());
  return areas;
}

}  // namespace lbm
