#pragma once

#include "solver/device/launchpad.hpp"
#include "solver/given_table.hpp"

namespace lbm {

/// What a flow lends to those who act on it in each step. All of it outlives them.
struct FlowParts {
  Device& device;
  const Launchpad& launchpad;
  const Block& block;
  const Medium& medium;
  const Clock* clock;
  const GivenTable& givens;
};

}  // namespace lbm
