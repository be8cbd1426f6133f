// The migration from checkpoints of format 1, which differ from format 2 only in their values.
#pragma once

#include "solver/base/state_values.hpp"

namespace lbm {

/// An owner with no numbers, which marks a run from its migration on: see Timing::Kept.
inline constexpr const char* reference_beyond_outlets_key = "reference temperature beyond outlets";

/// Each owner has one list of numbers.
using UnnamedValues = std::map<std::string, std::vector<double>>;

/// Throws a std::exception for an owner that the format does not have, or a list that is too short.
StateValues named_values(const UnnamedValues& values);

}  // namespace lbm
