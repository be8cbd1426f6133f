#pragma once

#include "driver/run/derived_columns.hpp"
#include "io/case/case.hpp"
#include "io/results/table.hpp"
#include "solver/monitors/point_sampler.hpp"
#include "solver/monitors/scalar_budgets.hpp"
#include "solver/monitors/shape_sampler.hpp"
#include "solver/stepping/simulation.hpp"

namespace lbm {

/// Adds PREFIXvelocity_x, ..., PREFIXspeed and PREFIXpressure. The speed is by default that of the velocity.
void add_reading(Row& row, const std::string& prefix, const Frame& frame,
                 const std::optional<Reading>& reading, std::optional<double> speed = {});

/// Adds PREFIXNAME for each scalar. `values` go by scalar and then by point; NaN leaves a column empty.
void add_scalars(Row& row, const std::string& prefix, const Setup& setup,
                 const std::vector<std::vector<double>>& values, std::size_t point);

/// Measures the rows of history.csv.
class History {
 public:
  /// Throws a SetupError for one of the case's own columns that cannot be read.
  History(Simulation& simulation, const Outputs& outputs);

  Row measure() const;

 private:
  void add_probes(Row& row) const;
  /// What walls give the air of a scalar in each second: for each surface, and then for each boundary.
  using WallRates = std::vector<double>;
  /// All of these are numbered so.
  struct Walls {
    std::vector<SurfaceIntegrals> integrals;
    /// By scalar.
    std::vector<WallRates> rates;
    /// Empty without heat.
    std::vector<std::optional<double>> temperatures;
  };

  void add_parts(Row& row, const Walls& walls) const;
  void add_boundaries(Row& row, const Walls& walls, const std::vector<ScalarBudget>& budgets) const;
  void add_zones(Row& row) const;
  void add_purifiers(Row& row, const std::vector<ScalarBudget>& budgets) const;
  /// Of a port or a zone.
  const ScalarBudget::Entry& entry_of(const ScalarBudget& budget, const std::string& name) const;

  std::vector<WallRates> wall_rates(const std::vector<ScalarBudget>& budgets) const;
  void add_wall_scalars(Row& row, const std::string& name, const Walls& walls, int wall) const;

  Simulation& simulation_;
  const Outputs& outputs_;
  PointSampler sampler_;
  std::vector<ShapeSampler> shapes_;
  std::optional<DerivedColumns> derived_;
};

}  // namespace lbm
