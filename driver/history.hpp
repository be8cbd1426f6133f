#pragma once

#include "io/case/case.hpp"
#include "io/results/table.hpp"
#include "solver/point_sampler.hpp"

namespace lbm {

/// Adds PREFIXvelocity_x, ..., PREFIXspeed and PREFIXpressure.
void add_reading(Row& row, const std::string& prefix, const std::optional<Reading>& reading);

/// Measures the rows of history.csv.
class History {
 public:
  History(Simulation& simulation, const Outputs& outputs);

  Row measure() const;

 private:
  void add_parts(Row& row, const std::vector<Exchange>& exchanges) const;
  void add_boundaries(Row& row, const std::vector<Exchange>& exchanges) const;

  Simulation& simulation_;
  const Outputs& outputs_;
  PointSampler sampler_;
};

}  // namespace lbm
