#pragma once

#include "kernels/exact_sum.hpp"
#include "solver/geometry/voxels.hpp"

namespace lbm {

/// Finds the density at which layers of warm and cold air rest on each other, in lattice units.
class AirColumn {
 public:
  /// With no lift it does nothing. The block must outlive this.
  AirColumn(const Block& block, const Triple<float>& lift);

  bool is_needed() const { return lift_ != Triple<float>{}; }
  /// Of one of the block's own air cells.
  void add(const Cell& cell, float warmth);
  /// Collective. The density is one at the outlets, or else on average.
  void settle(const std::vector<Vec3>& outlets);
  double density_at(const Cell& cell) const;

 private:
  struct Level {
    ExactSum warmth;
    Index cells = 0;
  };

  void settle_along(int axis, const std::vector<Vec3>& outlets);

  const Block& block_;
  Triple<float> lift_;
  Triple<std::vector<Level>> levels_;
  Triple<std::vector<double>> densities_;
};

}  // namespace lbm
