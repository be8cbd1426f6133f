#pragma once

#include "solver/planning/level_plan.hpp"

namespace lbm {

/// Gives a level that has an overlap the masks for it.
void mask_overlap(LevelPlan& level);

/// Collective. Takes out of that level's finished lists what the other grids see to. Its idle cells are not
/// stepped. Its foreign ones add nothing to any sum.
void leave_to_other_grids(LevelPlan& level);

}  // namespace lbm
