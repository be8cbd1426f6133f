#include "solver/geometry/sight.hpp"

namespace lbm {
namespace {

bool is_hidden(const SurfaceSet& surfaces, const Vec3& point, const Vec3& target, double slack) {
  const Vec3 ray = target - point;
  bool is_behind = false;
  surfaces.for_crossings(point, ray, 1, [&](int part, int face, double t) {
    const Vec3 normal = normalized(area_vector(surfaces[part].mesh().triangle(face)));
    is_behind = is_behind || (t < 1 && std::abs(t * dot(ray, normal)) > slack);
  });
  return is_behind;
}

}  // namespace

PointStencil visible_neighbours(const Block& block, const SurfaceSet& surfaces, const Vec3& anywhere,
                                const std::function<bool(const Cell&)>& is_air, double slack) {
  const Vec3 point = block.lattice.in_plane(anywhere);
  const Grid& grid = block.grid;
  const Vec3 place = block.lattice.to_lattice(point);
  const Cell nearest = block.lattice.nearest_cell(point);
  const Cell home = nearest - block.origin;

  const auto is_out_of_sight = [&](const Vec3& image) {
    // A ray across a periodic face would pass over a wall that ends there.
    const Vec3 inside = Bounds{{}, to_vec3(block.lattice.cells - Cell{1, 1, 1})}.nearest_to(image);
    const double leeway = slack * block.lattice.cell_size;
    return is_hidden(surfaces, point, block.lattice.to_world(image), leeway) ||
           (inside != image && is_hidden(surfaces, point, block.lattice.to_world(inside), leeway));
  };

  // The wider reach serves a point on a wall that runs through the cell centres.
  for (const Directions is_wide : {0, 1}) {
    PointStencil stencil{home, 0, is_wide, 0, place - to_vec3(nearest)};
    const bool is_in_the_open =
        !surfaces.may_touch(Bounds{point, point}.grown(stencil.reach() * block.lattice.cell_size));
    for (int i = 0; i < direction_count; ++i) {
      const Neighbour neighbour = stencil.neighbour(grid, i);
      if (neighbour.weight < 1e-9 || !grid.follow(home, i).survives || !is_air(neighbour.cell)) continue;
      Cell image = nearest;
      for (int axis = 0; axis < 3; ++axis) image[axis] += neighbour.signs[axis] < 0 ? 0 : component(i, axis);
      if (is_in_the_open || !is_out_of_sight(to_vec3(image))) stencil.cells |= bit(i);
    }
    if (!stencil.empty()) return stencil;
  }
  return {};
}

}  // namespace lbm
