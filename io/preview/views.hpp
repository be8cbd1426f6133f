// Pictures of a plan's staircases, in the grid's own axes.
#pragma once

#include "io/pictures/image.hpp"
#include "solver/monitors/staircase.hpp"

namespace lbm {

struct Scene {
  const Plan& plan;
  std::vector<Staircase> staircases;
  /// One for each.
  std::vector<Colour> colours;
};

inline constexpr Colour solid_colour{200, 204, 209};
inline constexpr Colour pocket_colour{240, 228, 66};

/// From far away in a direction. Surfaces whose air is on the far side are left out, so that one sees into a
/// room.
Image draw_view(const Scene& scene, const Vec3& towards_eye);

/// The cells that a plane across an axis cuts, within some of the coarsest level's. The lower of the other
/// two axes runs to the right.
Image draw_layer(const Scene& scene, int axis, const Vec3& through, const Box& window);
/// That of a level's air.
Colour level_colour(int level, int level_count);

}  // namespace lbm
