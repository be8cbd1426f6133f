#pragma once

#include "io/case/case.hpp"
#include "io/results/vtk_files.hpp"
#include "solver/planning/plan.hpp"

namespace lbm {

struct PlanePoints {
  VtkImage image;
  /// Of the ground under each point, for a plane that follows it.
  std::vector<double> heights;
  /// In the grid's axes.
  std::vector<Vec3> points;
};

/// As far apart as the plane says. Otherwise a finest cell apart, or on a refined grid as many as keep them
/// under a few thousand along a side.
VtkImage image_of_plane(const Domain& domain, int level_count, const Plane& plane);
PlanePoints place_plane(const Plan& plan, const Plane& plane);
/// For a picture: round the finest cells, and at most so many along a side.
PlanePoints place_picture(const Plan& plan, const Plane& plane, int most);

}  // namespace lbm
