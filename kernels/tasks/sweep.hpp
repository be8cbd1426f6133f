#pragma once

#include "kernels/clock.hpp"
#include "kernels/field.hpp"
#include "kernels/medium.hpp"

namespace lbm {

/// Collides and streams, blind to cut links: solid cells and closed sides deliver the rest state. Sweeps of
/// boxes of rows that together cover the grid make one step, in any order.
///
/// Each device has a `Sweeper` for each layout, compiled twice: the general sweep serves a medium that varies
/// from cell to cell, and the plain one is spared its cost.
struct Sweep {
  Field from;
  Field to;
  Medium medium;
  Rows rows;
  Clock* clock;
};

}  // namespace lbm
