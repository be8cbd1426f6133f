#include "solver/scalars/hydrostatic_state.hpp"

#include <numeric>

#include "solver/ranks/exact_total.hpp"

namespace lbm {

HydrostaticState::HydrostaticState(const Block& block, const Triple<float>& buoyancy)
    : block_(block), buoyancy_(buoyancy) {
  for (int axis = 0; axis < 3; ++axis) {
    if (block.whole.sides[face_of(axis, 1)] == Side::periodic) buoyancy_[axis] = 0;
    if (buoyancy_[axis] != 0) layers_[axis].resize(block.whole.cells[axis]);
  }
}

Box HydrostaticState::layers_of(const Block& block, const Cell& cell) const {
  const int count = 1 << (block_.lattice.level - block.lattice.level);
  return scaled({block.origin + cell, block.origin + cell + Cell{1, 1, 1}}, {count, count, count});
}

void HydrostaticState::add(const Block& block, const Cell& cell, float excess_temperature) {
  const Box box = layers_of(block, cell);
  const double area = block.lattice.area_share();
  for (int axis = 0; axis < 3; ++axis) {
    for (int layer = box.begin[axis]; layer < box.end[axis] && buoyancy_[axis] != 0; ++layer) {
      layers_[axis][layer].excess_temperature.add(area * excess_temperature);
      layers_[axis][layer].area.add(area);
    }
  }
}

void HydrostaticState::settle(const std::vector<Vec3>& outlets) {
  for (int axis = 0; axis < 3; ++axis) {
    if (buoyancy_[axis] != 0) settle_along(axis, outlets);
  }
}

/// The lattice is at rest where the pressure is the trapezoid rule's sum of the force.
void HydrostaticState::settle_along(int axis, const std::vector<Vec3>& outlets) {
  block_.ranks.add_up(std::span(layers_[axis]));
  std::vector<double>& densities = densities_[axis];
  double below = 0;
  double mass = 0;
  double cells = 0;
  for (const Layer& layer : layers_[axis]) {
    const double count = layer.area.value();
    const double push = count > 0 ? 1.5 * buoyancy_[axis] * layer.excess_temperature.value() / count : 0;
    densities.push_back(densities.empty() ? 1 : densities.back() * (1 + below) / (1 - push));
    below = push;
    mass += densities.back() * count;
    cells += count;
  }
  std::vector<double> at_outlets;
  for (const Vec3& outlet : outlets) {
    const auto layer = static_cast<std::size_t>(outlet[axis]);
    at_outlets.push_back(densities[((2 * layer + 1) << block_.lattice.level) / 2]);
  }
  const double ambient =
      outlets.empty() ? mass / cells : exact_totals(at_outlets, {}).net / static_cast<double>(outlets.size());
  for (double& density : densities) density /= ambient;
}

double HydrostaticState::density_at(const Block& block, const Cell& cell) const {
  const Box box = layers_of(block, cell);
  double density = 1;
  for (int axis = 0; axis < 3; ++axis) {
    const auto first = densities_[axis].begin();
    if (buoyancy_[axis] != 0)
      density *= std::accumulate(first + box.begin[axis], first + box.end[axis], 0.0) / box.size()[axis];
  }
  return density;
}

}  // namespace lbm
