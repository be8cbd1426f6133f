#include "io/earlier_run/flow_image.hpp"

namespace lbm {

void FlowImage::hold(const Bounds& on_map) {
  const Bounds region = domain.frame.bounds_from_map(on_map);
  held = Box{domain.nearest_cell(region.min), domain.nearest_cell(region.max) + Cell{1, 1, 1}}
             .grown({1, 1, 1})
             .overlap({{}, domain.cells});
  velocity.resize(3 * held.count());
  pressure.resize(held.count());
  solid.resize(held.count());
}

double FlowImage::at(const Vec3& point, const std::vector<float>& values, int component) const {
  if (values.empty()) return 0;
  const Index components = std::ssize(values) / held.count();
  Vec3 place = domain.to_lattice(domain.frame.point_from_map(point));
  Cell below;
  for (int axis = 0; axis < 3; ++axis) {
    place[axis] = std::clamp(place[axis], 0.0, domain.cells[axis] - 1.0);
    below[axis] = static_cast<int>(place[axis]);
  }
  const Box corners = Box{below, below + Cell{2, 2, 2}}.overlap(held);
  double of_all = 0;
  double of_air = 0;
  double air_weight = 0;
  for (Index corner = 0; corner < corners.count(); ++corner) {
    const Cell cell = corners.cell(corner);
    const Index i = held.number(cell);
    double weight = 1;
    for (int axis = 0; axis < 3; ++axis) weight *= 1 - std::abs(place[axis] - cell[axis]);
    of_all += weight * values[components * i + component];
    if (solid[i] != 0) continue;
    of_air += weight * values[components * i + component];
    air_weight += weight;
  }
  constexpr double rounding = 1e-6;
  return air_weight > rounding ? of_air / air_weight : of_all;
}

}  // namespace lbm
