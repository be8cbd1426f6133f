#pragma once

#include "kernels/base/clock.hpp"
#include "kernels/boundaries/cut_links.hpp"
#include "kernels/grid/field.hpp"

namespace lbm {

struct WallSums {
  ExactSum area;
  /// The friction speed times the area.
  ExactSum friction;
};

/// Sums the wall model's friction for each patch. Ghosts must be filled.
struct MeasureWalls {
  Field field;
  Boundary boundary;
  const Clock* clock;
  WallSums* sums;

  template <class Machine>
  LBM_INLINE Index items() const {
    return boundary.cell_count;
  }

  template <class Machine>
  LBM_INLINE void run(Index item, typename Machine::Tally& tally) const {
    const WallCell& wall = boundary.walls[boundary.first_cell + item];
    const BoundaryCell& cell = boundary.cells[boundary.first_cell + item];
    if (wall.links == 0) return;
    const int patch = boundary.links[cell.link_among(wall.links)].patch;
    const auto state = typename Machine::View(field).load(wall.sample);
    const float speed = size_of(
        wall.tangential(relative_to_wall(std::array{state.velocity(0), state.velocity(1), state.velocity(2)},
                                         wall, cell, boundary.links, static_cast<float>(clock->drive()))));
    const float friction = wall.law.friction(speed, static_cast<float>(clock->stretch) * boundary.viscosity);
    tally.add(sums[patch].area, ExactSum::of(wall.area));
    tally.add(sums[patch].friction, ExactSum::of(wall.area * friction));
  }
};

}  // namespace lbm
