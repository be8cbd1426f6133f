#pragma once

#include "io/case/case.hpp"
#include "io/results/vtk_files.hpp"

namespace lbm {

struct PlanePoints {
  VtkImage image;
  /// Of the ground under each point, for a plane that follows it.
  std::vector<double> heights;
  /// In the grid's axes.
  std::vector<Vec3> points;
};

/// A cell apart, or several if there would be more than `most` along a side.
PlanePoints place_plane(const Plan& plan, const Plane& plane, int most = most_cells_per_side);

}  // namespace lbm
