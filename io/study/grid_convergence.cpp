#include "io/study/grid_convergence.hpp"

#include <algorithm>
#include <cmath>

#include "solver/base/vec3.hpp"

namespace lbm {
namespace {

constexpr double formal_order = 2, least_order = 0.5;

/// The p at which errors of C h^p would give the ratio of the two differences. It is zero if those do not
/// shrink.
double observed_order(std::span<const GridValue> grids) {
  const double ratio = (grids[2].value - grids[1].value) / (grids[1].value - grids[0].value);
  double low = 0;
  double high = 20;
  for (int round = 0; round < 50; ++round) {
    const double order = (low + high) / 2;
    const auto error = [&](int grid) { return std::pow(grids[grid].cell_size / grids[0].cell_size, order); };
    ((error(2) - error(1)) / (error(1) - error(0)) < ratio ? low : high) = order;
  }
  return low;
}

}  // namespace

GridConvergence converge(std::span<const GridValue> grids) {
  const auto change = [&](int grid) { return grids[grid].value - grids[grid + 1].value; };
  const auto noise = [&](int grid) { return std::hypot(grids[grid].error, grids[grid + 1].error); };
  const auto stands_out = [&](int grid) { return std::abs(change(grid)) > noise(grid); };
  const auto remainder = [&](double difference, double order) {
    return difference / (std::pow(grids[1].cell_size / grids[0].cell_size, order) - 1);
  };
  const auto with_averaging = [&](double band) { return std::hypot(band, grids[0].error); };
  // Turbulent flows converge at about the first order.
  if (grids.size() == 2 || !stands_out(0) || !stands_out(1))
    return {{}, {}, with_averaging(3 * remainder(std::max(std::abs(change(0)), noise(0)), 1))};
  if (change(0) * change(1) < 0) {
    Range range;
    for (const GridValue& grid : grids.first(3)) range.take_in(grid.value);
    return {{}, {}, with_averaging(3 * range.size())};
  }
  // Oberkampf and Roy (2010): an order far from the scheme's is not trusted, and takes a wider margin.
  const double order = observed_order(grids);
  const double rest = remainder(change(0), std::clamp(order, least_order, formal_order));
  const double safety = std::abs(order - formal_order) <= 0.1 * formal_order ? 1.25 : 3;
  return {order, order >= least_order ? std::optional(grids[0].value + rest) : std::nullopt,
          with_averaging(safety * std::abs(rest))};
}

}  // namespace lbm
