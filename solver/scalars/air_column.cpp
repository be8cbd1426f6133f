#include "solver/scalars/air_column.hpp"

#include "solver/ranks/exact_total.hpp"

namespace lbm {

AirColumn::AirColumn(const Block& block, const Triple<float>& lift) : block_(block), lift_(lift) {
  for (int axis = 0; axis < 3; ++axis) {
    if (block.whole.sides[face_of(axis, 1)] == Side::periodic) lift_[axis] = 0;
    if (lift_[axis] != 0) levels_[axis].resize(block.whole.cells[axis]);
  }
}

void AirColumn::add(const Cell& cell, float warmth) {
  for (int axis = 0; axis < 3; ++axis) {
    if (lift_[axis] == 0) continue;
    Level& level = levels_[axis][block_.origin[axis] + cell[axis]];
    level.warmth.add(warmth);
    ++level.cells;
  }
}

void AirColumn::settle(const std::vector<Vec3>& outlets) {
  for (int axis = 0; axis < 3; ++axis) {
    if (lift_[axis] != 0) settle_along(axis, outlets);
  }
}

/// The lattice is at rest where the pressure is the trapezoid rule's sum of the force.
void AirColumn::settle_along(int axis, const std::vector<Vec3>& outlets) {
  block_.ranks.add_up(std::span(levels_[axis]));
  std::vector<double>& densities = densities_[axis];
  double below = 0;
  double mass = 0;
  double cells = 0;
  for (const Level& level : levels_[axis]) {
    const auto count = static_cast<double>(level.cells);
    const double push = count > 0 ? 1.5 * lift_[axis] * level.warmth.value() / count : 0;
    densities.push_back(densities.empty() ? 1 : densities.back() * (1 + below) / (1 - push));
    below = push;
    mass += densities.back() * count;
    cells += count;
  }
  std::vector<double> at_outlets;
  for (const Vec3& outlet : outlets) at_outlets.push_back(densities[static_cast<std::size_t>(outlet[axis])]);
  const double ambient =
      outlets.empty() ? mass / cells : exact_totals(at_outlets, {}).net / static_cast<double>(outlets.size());
  for (double& density : densities) density /= ambient;
}

double AirColumn::density_at(const Cell& cell) const {
  double density = 1;
  for (int axis = 0; axis < 3; ++axis) {
    if (lift_[axis] != 0) density *= densities_[axis][block_.origin[axis] + cell[axis]];
  }
  return density;
}

}  // namespace lbm
