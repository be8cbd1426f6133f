#pragma once

#include "solver/expectations.hpp"

namespace lbm {

/// The length that goes with the speed from `speed_cause`: of the longest body in a stream, else across the
/// inlet or the fan, else the domain's shortest side.
Expected typical_length(const Setup& setup, const Forcing& forcing, const std::string& speed_cause);

}  // namespace lbm
