#pragma once

#include "solver/simulation.hpp"

namespace lbm {

/// Takes means over the air cells whose centres lie in a shape, or within half a cell of one that has no
/// inside. Making and reading it are collective.
class ShapeSampler {
 public:
  struct Means {
    Reading reading;
    /// Of the magnitude.
    double speed;
  };

  ShapeSampler(Simulation& simulation, const Mesh& shape);

  /// Nothing if the shape holds no air.
  std::optional<Means> read() const;

 private:
  Simulation& simulation_;
  Buffer<Cell> cells_;
  Index count_;
};

}  // namespace lbm
