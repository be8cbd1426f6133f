#pragma once

#include "kernels/base/clock.hpp"
#include "kernels/flow/medium.hpp"
#include "kernels/grid/field.hpp"
#include "kernels/grid/tiles.hpp"

namespace lbm {

/// Collides and streams, blind to cut links: solid cells and closed sides deliver the rest state. Sweeps of
/// tiles that together cover the air make one step, in any order.
///
/// Each device has a `Sweeper` for each layout, compiled twice: the general sweep serves a medium that varies
/// from cell to cell, and the plain one is spared its cost.
struct Sweep {
  Field from;
  Field to;
  Medium medium;
  Tiles tiles;
  /// The groups at or beside air, for tiles of whole rows.
  RunTable near_air;
  Clock* clock;
};

}  // namespace lbm
