#pragma once

#include "io/case/case.hpp"
#include "io/results/table.hpp"
#include "solver/stepping/simulation.hpp"

namespace lbm {

/// Lets each control read its sensor in the present row, unless that was done before a resume. Their state is
/// kept in the simulation.
void read_sensors(Simulation& simulation, const std::vector<Controller>& controllers, const Row& row);

/// The first of them that a row has passed; null if there is none.
const Threshold* passed_threshold(const std::vector<Threshold>& thresholds, const Row& row);

}  // namespace lbm
