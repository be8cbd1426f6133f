// What is said of a flow from its expectations.
#pragma once

#include "solver/planning/flow_scales.hpp"

namespace lbm {

/// Gives the Reynolds number, and warns of what users seldom mean.
void diagnose_flow(const Setup& setup, const FlowScales& scales, Diagnostics& diagnostics);
/// Collective.
void diagnose_forcing(const Setup& setup, const Forcing& forcing, Diagnostics& diagnostics);

/// Says whether the wall model will act, and warns of roughness that will not act as it should.
void diagnose_walls(const Setup& setup, const FlowScales& scales, Diagnostics& diagnostics);

}  // namespace lbm
