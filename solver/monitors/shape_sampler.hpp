#pragma once

#include "solver/monitors/field_reader.hpp"
#include "solver/stepping/simulation.hpp"

namespace lbm {

/// Collective.
bool holds_air(const Plan& plan, const Mesh& shape);

/// Takes means over the cells that `place_shape` gives. Where walls cross the shape, its mean velocity is the
/// flow over the true area. Making and reading it are collective.
class ShapeSampler {
 public:
  struct Means {
    Reading reading;
    /// Of the magnitude.
    double speed;
    double total_pressure;
    /// Through the section: the mass over the fluid's density.
    double flow_rate;
  };

  ShapeSampler(Simulation& simulation, const Mesh& shape, const std::optional<Section>& section = {});

  /// Nothing if the shape holds no air.
  std::optional<Means> read() const;

  /// For each scalar, of its values or of its means in time. NaN if the shape holds no air.
  std::vector<double> read_scalars(bool of_means = false) const;

  bool is_empty() const { return total_weight_ == 0; }
  /// Of this rank's cells; and the mean over all ranks of values that it has read.
  FieldReader reader() const;
  double mean_of(const std::vector<float>& values) const;

 private:
  struct OnLevel {
    Buffer<Cell> cells;
    Buffer<WeightedCell> weighted;
    double weight;
    /// On any rank.
    bool has_cells;

    Selection selection() const { return {.list = cells.data(), .count = cells.count()}; }
  };

  Simulation& simulation_;
  std::vector<OnLevel> levels_;
  /// Whether it is a section, or too thin to hold any cell's centre.
  bool is_section_ = false;
  /// Of the cells, and of the air for which they stand.
  double total_weight_ = 0, true_weight_ = 0;
};

}  // namespace lbm
