// The one place that knows all kinds of physics. A new one is a Process, with a line in each of these
// functions.
#pragma once

#include "solver/grid/process.hpp"
#include "solver/planning/level_plan.hpp"

namespace lbm {

/// The field of the viscosity and the acceleration, where those vary.
inline constexpr const char* medium_field = "medium";

FieldList fields_of(const Setup& setup, int level, Storage storage);

/// In the order in which they act. `coarser` are those of the next coarser level.
Processes make_processes(const Setup& setup, const LevelLists& lists, const LevelParts& level,
                         const Boundary& boundary, const Processes& coarser);

}  // namespace lbm
