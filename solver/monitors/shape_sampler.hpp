#pragma once

#include "solver/simulation.hpp"

namespace lbm {

/// Those of this rank.
std::vector<Cell> cells_of_probe(const Plan& plan, const Mesh& shape);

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

  /// For each scalar, of its values or of its means in time. NaN if the shape holds no air.
  std::vector<double> read_scalars(bool of_means = false) const;

  /// This rank's cells, and the number of all.
  Selection selection() const { return {.list = cells_.data(), .count = cells_.count()}; }
  Index count() const { return count_; }

 private:
  Simulation& simulation_;
  Buffer<Cell> cells_;
  Index count_;
};

}  // namespace lbm
