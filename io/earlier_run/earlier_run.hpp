#pragma once

#include "io/case/case.hpp"
#include "solver/ranks/ranks.hpp"

namespace lbm {

/// Collective. Sets what `initial.from` gives of the initial state, as far as this rank's block needs it. Of
/// a results folder it takes the latest checkpoint or snapshot. Throws a SetupError if there is none to take.
void start_from(const EarlierRun& earlier, const Ranks& ranks, Setup& setup, Diagnostics& diagnostics);

}  // namespace lbm
