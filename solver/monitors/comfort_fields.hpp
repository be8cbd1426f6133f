#pragma once

#include "solver/monitors/field_reader.hpp"
#include "solver/setup/comfort.hpp"
#include "solver/stepping/simulation.hpp"

namespace lbm {

inline constexpr Triple<const char*> comfort_names{"draught_rate", "pmv", "ppd"};

/// Collective. Those fields in the cells of a reader, from the means. Solids count as still air of the mean
/// temperature.
Triple<std::vector<float>> comfort_fields(const FieldReader& cells, const Comfort& comfort);

}  // namespace lbm
