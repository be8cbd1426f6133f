#pragma once

#include "kernels/clock.hpp"
#include "kernels/field.hpp"
#include "kernels/medium.hpp"

namespace lbm {

/// Collides and streams, blind to cut links: solid cells and closed sides deliver the rest state. Sweeps of
/// boxes of rows that together cover the grid make one step, in any order.
struct Sweep {
  Field from;
  Field to;
  Medium medium;
  Rows rows;
  Clock* clock;
};

}  // namespace lbm
