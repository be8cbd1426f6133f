#include "io/earlier_run/flow_image.hpp"

namespace lbm {

void FlowImage::hold(const Bounds& region) {
  held = Box{domain.nearest_cell(region.min), domain.nearest_cell(region.max) + Cell{1, 1, 1}}
             .grown({1, 1, 1})
             .overlap({{}, domain.cells});
  velocity.resize(3 * held.count());
  pressure.resize(held.count());
  solid.resize(held.count());
}

Reading FlowImage::at(const Vec3& point) const {
  Vec3 place = domain.to_lattice(point);
  Cell below;
  for (int axis = 0; axis < 3; ++axis) {
    place[axis] = std::clamp(place[axis], 0.0, domain.cells[axis] - 1.0);
    below[axis] = static_cast<int>(place[axis]);
  }
  const Box corners = Box{below, below + Cell{2, 2, 2}}.overlap(held);
  Reading sum;
  double total = 0;
  for (Index corner = 0; corner < corners.count(); ++corner) {
    const Cell cell = corners.cell(corner);
    const Index i = held.number(cell);
    if (solid[i] != 0) continue;
    double weight = 1;
    for (int axis = 0; axis < 3; ++axis) weight *= 1 - std::abs(place[axis] - cell[axis]);
    sum.velocity = sum.velocity + weight * Vec3{velocity[3 * i], velocity[3 * i + 1], velocity[3 * i + 2]};
    sum.pressure += pressure.empty() ? 0 : weight * pressure[i];
    total += weight;
  }
  constexpr double rounding = 1e-6;
  return total > rounding ? Reading{(1 / total) * sum.velocity, sum.pressure / total} : Reading{};
}

}  // namespace lbm
