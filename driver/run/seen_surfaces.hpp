#pragma once

#include "io/pictures/depth_map.hpp"
#include "solver/stepping/simulation.hpp"

namespace lbm {

struct SeenValues {
  /// For each pixel, whether it sees a surface that the air touches.
  std::vector<bool> is_wetted;
  /// For each pixel; NaN where there is none. The temperatures are empty without heat.
  std::vector<float> pressures, temperatures;
};

/// Collective. The values on the surfaces that a view sees, with turning parts where they are now. They are
/// means if there are any. It reads the flow about twice for each cell, and at most at every third pixel, so
/// the number of facets does not matter.
SeenValues read_seen_surfaces(Simulation& simulation, const DepthMap& view);

}  // namespace lbm
