#pragma once

#include "solver/planning/flow_scales.hpp"
#include "solver/setup/schedule.hpp"

namespace lbm {

/// Collective.
FlowScales estimate_scales_of_run(const Setup& setup, const Forcing& forcing);

/// Chooses what the setup's timing leaves open. Throws a SetupError for a step at which the flow cannot be
/// stable.
Schedule plan_time(const Setup& setup, const FlowScales& scales, Diagnostics& diagnostics);

/// Sound crosses the domain four times in so many steps, which is slow enough for its lowest tone not to
/// ring.
double settling_steps(const Domain& domain);

/// The step that brings some magnitudes to their aims, and the one that binds in words.
Scale step_for(const Setup& setup, const Magnitudes& magnitudes);

}  // namespace lbm
