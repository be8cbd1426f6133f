// What is worked out once a run has ended. All functions are collective.
#pragma once

#include "driver/run/balances.hpp"
#include "io/case/case.hpp"
#include "solver/stepping/simulation.hpp"

namespace lbm {

/// Comfort and air-change effectiveness, for each shape probe. Empty without means.
Row judge_occupied_zones(Simulation& simulation, const Outputs& outputs, const Balances& balances);

/// The mean y+ of each surface under the wall model. Warns where it is out of range.
Row check_walls(Simulation& simulation, Log& log);

/// Warns of a fan that works beyond its curve, or misses its flow rate.
void check_fans(const Simulation& simulation, const RunRecord& record, Log& log);

/// Warns of air that is too warm or too cold for a constant density.
void check_temperatures(const Setup& setup, const RunRecord& record, Log& log);

}  // namespace lbm
