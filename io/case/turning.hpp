// A case is written in the map's coordinates, and solved in those of its domain's frame.
#pragma once

#include "io/case/case.hpp"

namespace lbm {

/// Takes all that has been read from the one to the other.
void turn_to_grid(Case& definition);
void turn_to_grid(const Frame& frame, InitialState& initial);

}  // namespace lbm
