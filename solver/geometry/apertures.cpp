#include "solver/geometry/apertures.hpp"

#include "solver/grid/face_cells.hpp"

namespace lbm {

Vec3 Aperture::carriage(const Vec3& way) const {
  Vec3 carried = way;
  for (int i = 0; i < direction_count; ++i) {
    if (contains(shut, i)) carried = carried - 3 * weight(i) * dot(link_vector(i), way) * link_vector(i);
  }
  return carried;
}

Vec3 Aperture::facing() const {
  Vec3 sum{};
  for (int i = 0; i < direction_count; ++i) sum = sum - (contains(shut, i) ? weight(i) : 0) * link_vector(i);
  return sum;
}

Aperture aperture_of(const Voxels& voxels, const Cell& cell) {
  const Grid& grid = voxels.block.grid;
  const Directions cut = voxels.cuts.directions_at(grid.offset(cell));
  Aperture aperture;
  if (cut == 0 && !is_at_closed_side(grid, cell)) return aperture;
  for (int i = 0; i < direction_count; ++i) {
    if (!contains(cut, i) && grid.follow(cell, i).survives) continue;
    const Hit hit = hit_along(voxels, cell, i);
    if (voxels.patches()[voxels.patches().patch_at(hit)].role == Role::resting_wall) aperture.shut |= bit(i);
    if (moving_axes(i) != 1) continue;
    // The links along any one axis measure the volume. Each axis counts as far as the wall faces it.
    const double reach = length(hit.point - voxels.block.centre(cell)) / voxels.block.lattice.cell_size;
    aperture.volume += std::pow(dot(hit.normal, link_vector(i)), 2) * (reach - 0.5);
  }
  return aperture;
}

Vec3 weight_in_section(const Voxels& voxels, const Cell& cell, const Surface& sheet, const Vec3& forward) {
  const Lattice& lattice = voxels.block.lattice;
  // A link through a periodic or a slip face is looked for along that face.
  const Bounds centres{lattice.centre({}), lattice.centre(lattice.cells - Cell{1, 1, 1})};
  const Vec3 centre = voxels.block.centre(cell);
  const Directions shut = aperture_of(voxels, cell).shut;
  Vec3 sum{};
  for (int i = 0; i < direction_count; ++i) {
    const Vec3 way = centres.nearest_to(centre + lattice.cell_size * link_vector(i)) - centre;
    if (contains(shut, i) || length(way) < lattice.cell_size / 2) continue;
    double sign = 0;
    sheet.for_crossings(centre + lattice.nudge(), way, 1, [&](int face, double /*share*/) {
      const Vec3 area = area_vector(sheet.mesh().triangle(face));
      sign = dot(area, way) * dot(area, forward) < 0 ? -1 : 1;
    });
    sum = sum + 3 * weight(i) * sign * link_vector(i);
  }
  return sum;
}

}  // namespace lbm
