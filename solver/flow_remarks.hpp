// What is said of a flow from its expectations.
#pragma once

#include "solver/expectations.hpp"

namespace lbm {

/// Gives the Reynolds number, and warns of what users seldom mean.
void remark_on_flow(const Setup& setup, const Expectations& expected, Remarks& remarks);

/// Also warns of roughness that will not act as it should.
bool needs_wall_model(const Setup& setup, const Expectations& expected, Remarks& remarks);

}  // namespace lbm
