#include "solver/geometry/sight.hpp"

namespace lbm {
namespace {

bool is_hidden(const std::vector<Surface>& surfaces, const Vec3& point, const Vec3& target, double slack) {
  const Vec3 ray = target - point;
  bool is_behind = false;
  for (const Surface& surface : surfaces) {
    surface.for_crossings(point, ray, 1, [&](int face, double t) {
      const Vec3 normal = normalized(area_vector(surface.mesh().triangle(face)));
      is_behind = is_behind || (t < 1 && std::abs(t * dot(ray, normal)) > slack);
    });
  }
  return is_behind;
}

}  // namespace

std::vector<Neighbour> visible_neighbours(const Domain& domain, const Block& block,
                                          const std::vector<Surface>& surfaces, const Vec3& point,
                                          const std::function<bool(const Cell&)>& is_air, double slack) {
  const Grid& grid = block.grid;
  const Vec3 place = domain.to_lattice(point);
  const Cell nearest = domain.nearest_cell(point);
  const Cell home = nearest - block.origin;

  const auto is_out_of_sight = [&](const Vec3& image) {
    // A ray across a periodic face would pass over a wall that ends there.
    const Vec3 inside = Bounds{{}, to_vec3(domain.cells - Cell{1, 1, 1})}.nearest_to(image);
    const double leeway = slack * domain.cell_size;
    return is_hidden(surfaces, point, domain.to_world(image), leeway) ||
           (inside != image && is_hidden(surfaces, point, domain.to_world(inside), leeway));
  };

  // The wider reach serves a point on a wall that runs through the cell centres.
  for (const double reach : {1.0, 1.5}) {
    std::vector<Neighbour> neighbours;
    double total = 0;
    for (int i = 0; i < direction_count; ++i) {
      const Arrival arrival = grid.follow(home, i);
      Neighbour neighbour{arrival.cell, 1, {}};
      Vec3 image;
      for (int axis = 0; axis < 3; ++axis) {
        image[axis] = nearest[axis] + component(i, axis);
        neighbour.weight *= std::max(0.0, reach - std::abs(image[axis] - place[axis]));
        neighbour.signs[axis] = component(arrival.direction, axis) == component(i, axis) ? 1 : -1;
        if (neighbour.signs[axis] < 0) image[axis] = nearest[axis];
      }
      if (neighbour.weight < 1e-9 || !arrival.survives || !is_air(arrival.cell) || is_out_of_sight(image))
        continue;
      neighbours.push_back(neighbour);
      total += neighbour.weight;
    }
    for (Neighbour& neighbour : neighbours) neighbour.weight /= total;
    if (!neighbours.empty()) return neighbours;
  }
  return {};
}

}  // namespace lbm
