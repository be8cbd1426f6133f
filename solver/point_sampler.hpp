#pragma once

#include "solver/geometry/sight.hpp"
#include "solver/simulation.hpp"

namespace lbm {

/// Interpolates the flow at fixed points, from the air cells that each of them can see.
class PointSampler {
 public:
  PointSampler(Simulation& simulation, const std::vector<Vec3>& points);

  bool is_in_air(std::size_t point) const { return !neighbours_[point].empty(); }

  /// Nothing for a point inside a solid.
  std::vector<std::optional<Reading>> read() const;

 private:
  Simulation& simulation_;
  std::vector<std::vector<Neighbour>> neighbours_;
  Buffer<Cell> cells_;
};

}  // namespace lbm
