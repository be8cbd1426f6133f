#pragma once

#include <functional>

#include "solver/ranks/ranks.hpp"

namespace lbm {

/// Collective. The median time for one repeat of `work(repeats)`, over five rounds of about this length after
/// warming up.
double seconds_each(const Ranks& ranks, const std::function<void(Index)>& work, double round_seconds = 0.3);

}  // namespace lbm
