// Whether a run has become steady, for `stop_when`.
#pragma once

#include "driver/run/observers.hpp"

namespace lbm {

/// Collective. What keeps the run from being steady, as a clause for the log; empty if nothing does.
std::string obstacle_to_steadiness(const Simulation& simulation, const StopWhen& rule,
                                   const Findings& findings);

}  // namespace lbm
