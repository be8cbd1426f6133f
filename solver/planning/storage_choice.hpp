#pragma once

#include "solver/planning/memory_budget.hpp"

namespace lbm {

/// Collective. The layout that the setup names, or else the faster one that fits. Throws a SetupError for a
/// compact layout in double precision.
Storage choose_storage(const Setup& setup, const Device& device, const MemoryLoad& load);

/// Collective. Throws as require_memory does for a grid that is far too large, without the time that its
/// geometry would take.
void refuse_hopeless_grid(const Setup& setup, const Device& device, const Ranks& ranks, const HostLoad& host);

}  // namespace lbm
