#pragma once

#include <optional>
#include <span>

namespace lbm {

struct GridValue {
  double cell_size, value;
  /// Of its averaging; zero if it has none.
  double error;
};

struct GridConvergence {
  /// Nothing unless the three finest values move one way, and by more than their errors.
  std::optional<double> order;
  /// To cells of no size; nothing unless they converge.
  std::optional<double> extrapolated;
  /// To either side of the finest grid's value, with the error of its averaging.
  double band;
};

/// Of two or more grids, finest first, by Richardson's extrapolation and Roache's grid convergence index.
GridConvergence converge(std::span<const GridValue> grids);

}  // namespace lbm
