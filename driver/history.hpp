#pragma once

#include "io/case/case.hpp"
#include "io/results/table.hpp"
#include "solver/monitors/point_sampler.hpp"
#include "solver/monitors/scalar_books.hpp"
#include "solver/monitors/shape_sampler.hpp"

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
  History(Simulation& simulation, const Outputs& outputs);

  Row measure() const;

 private:
  void add_probes(Row& row) const;
  void add_parts(Row& row, const std::vector<Exchange>& exchanges,
                 const std::vector<ScalarBook>& books) const;
  void add_boundaries(Row& row, const std::vector<Exchange>& exchanges,
                      const std::vector<ScalarBook>& books) const;
  void add_zones(Row& row) const;
  /// Of the walls that `is_counted` picks.
  void add_heat_flow(Row& row, const std::string& name, const std::vector<ScalarBook>& books,
                     const std::function<bool(const Patches::Patch&)>& is_counted) const;

  Simulation& simulation_;
  const Outputs& outputs_;
  PointSampler sampler_;
  std::vector<ShapeSampler> shapes_;
};

}  // namespace lbm
