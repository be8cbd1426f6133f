#pragma once

#include "driver/run/run_options.hpp"
#include "solver/base/stopwatch.hpp"
#include "solver/ranks/ranks.hpp"

namespace lbm {

/// `lbm run`. Returns false if it stopped early, at a checkpoint. No results change until the case has passed
/// every check. It may narrow the ranks.
bool run_case(const RunOptions& options, Ranks& ranks, const Stopwatch& since_start);

}  // namespace lbm
