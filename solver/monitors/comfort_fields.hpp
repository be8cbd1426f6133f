#pragma once

#include "solver/monitors/field_reader.hpp"
#include "solver/setup/comfort.hpp"

namespace lbm {

/// The last only with radiation.
std::vector<const char*> comfort_names(const Setup& setup);

/// Collective. Those fields in the cells of a reader, from the means. Solids count as still air of the mean
/// temperature.
std::vector<std::vector<float>> comfort_fields(const FieldReader& cells, const Comfort& comfort);

}  // namespace lbm
