// What a cell's links tell of its wall.
#pragma once

#include "kernels/boundaries/cut_links.hpp"
#include "solver/geometry/sharp_edges.hpp"

namespace lbm {

struct WallLink {
  int direction;
  double fraction;
  Vec3 normal;

  /// A wall's links of all directions together stand for its area.
  double area() const { return 6 * weight(direction) * std::abs(dot(link_vector(direction), normal)); }
  /// In means over a cell's links. One that lies in a sheet's plane has no area, but counts if all do.
  double importance() const { return area() + 1e-6; }
};

/// The plane that stands for them all. Of the two sides of a blade, it is the one that the cell sees more of.
WallPlane mean_plane(const std::vector<WallLink>& links);

/// See WallCell. Air slips along a wall, but not into another one, and it leaves a sharp edge.
SlipWays slip_ways(const std::vector<WallLink>& links, const Vec3& normal,
                   const std::optional<SharpEdge>& edge);

}  // namespace lbm
