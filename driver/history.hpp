#pragma once

#include "io/case/case.hpp"
#include "io/results/table.hpp"
#include "solver/monitors/point_sampler.hpp"
#include "solver/monitors/shape_sampler.hpp"

namespace lbm {

/// Adds PREFIXvelocity_x, ..., PREFIXspeed and PREFIXpressure. The speed is by default that of the velocity.
void add_reading(Row& row, const std::string& prefix, const std::optional<Reading>& reading,
                 std::optional<double> speed = {});

/// Measures the rows of history.csv.
class History {
 public:
  History(Simulation& simulation, const Outputs& outputs);

  Row measure() const;
  /// The names of those that find no air.
  std::vector<std::string> empty_probes() const;

 private:
  void add_probes(Row& row) const;
  void add_parts(Row& row, const std::vector<Exchange>& exchanges) const;
  void add_boundaries(Row& row, const std::vector<Exchange>& exchanges) const;

  Simulation& simulation_;
  const Outputs& outputs_;
  PointSampler sampler_;
  std::vector<ShapeSampler> shapes_;
};

}  // namespace lbm
