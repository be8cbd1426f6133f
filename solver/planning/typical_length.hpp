#pragma once

#include "solver/planning/flow_scales.hpp"

namespace lbm {

/// The length that goes with the speed from `speed_cause`: of the longest body in a stream, else across the
/// inlet or the fan, else the domain's shortest side.
Scale typical_length(const Setup& setup, const Forcing& forcing, const std::string& speed_cause);

}  // namespace lbm
