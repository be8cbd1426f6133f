#pragma once

#include "solver/planning/plan.hpp"

namespace lbm {

/// Names the roundings and gaps that the grid is too coarse for, with the `refine` line that resolves them.
/// The plan is that of one rank, and may be of a coarser stand-in for the setup.
void note_coarse_features(const Setup& setup, const Plan& plan, Diagnostics& diagnostics);

}  // namespace lbm
