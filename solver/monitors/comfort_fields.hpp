#pragma once

#include "solver/comfort.hpp"
#include "solver/simulation.hpp"

namespace lbm {

inline constexpr Triple<const char*> comfort_names{"draught_rate", "pmv", "ppd"};

/// Collective. Those fields in the selected cells, from the means. Solids count as still air of the mean
/// temperature.
Triple<std::vector<float>> comfort_fields(Simulation& simulation, const Comfort& comfort,
                                          const Selection& selection);

}  // namespace lbm
