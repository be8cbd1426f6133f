#pragma once

#include "kernels/base/exact_sum.hpp"
#include "solver/geometry/voxels.hpp"

namespace lbm {

/// Finds the density at which layers of warm and cold air rest on each other, in the lattice units of the
/// finest level.
class HydrostaticState {
 public:
  /// With no buoyancy it does nothing. The block is of the finest level, and must outlive this.
  HydrostaticState(const Block& block, const Triple<float>& buoyancy);

  bool is_needed() const { return buoyancy_ != Triple<float>{}; }
  /// Of one of the rank's own active cells, on any level.
  void add(const Block& block, const Cell& cell, float excess_temperature);
  /// Collective. The density is one at the outlets, which are given in cells of the coarsest level, or else
  /// on average.
  void settle(const std::vector<Vec3>& outlets);
  double density_at(const Block& block, const Cell& cell) const;

 private:
  /// In sides of the coarsest cells.
  struct Layer {
    ExactSum excess_temperature, area;
  };

  /// The layers that a cell reaches through.
  Box layers_of(const Block& block, const Cell& cell) const;
  void settle_along(int axis, const std::vector<Vec3>& outlets);

  const Block& block_;
  Triple<float> buoyancy_;
  Triple<std::vector<Layer>> layers_;
  Triple<std::vector<double>> densities_;
};

}  // namespace lbm
