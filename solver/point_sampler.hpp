#pragma once

#include "solver/geometry/sight.hpp"
#include "solver/simulation.hpp"

namespace lbm {

/// Interpolates the flow at fixed points, from the air cells that each of them can see. A point is the work
/// of the rank that owns its nearest cell.
class PointSampler {
 public:
  PointSampler(Simulation& simulation, const std::vector<Vec3>& points);

  /// Collective. Nothing for a point inside a solid.
  std::vector<std::optional<Reading>> read() const;

 private:
  Simulation& simulation_;
  /// Empty for the points of other ranks.
  std::vector<std::vector<Neighbour>> neighbours_;
  Buffer<Cell> cells_;
};

}  // namespace lbm
