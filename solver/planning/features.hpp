// What in the geometry needs finer cells.
#pragma once

#include <vector>

#include "solver/geometry/voxels.hpp"

namespace lbm {

/// A straight stretch of a part that asks for small cells: an edge, a crease of a curved surface, or the way
/// across a gap.
struct Feature {
  Line line;
  /// What it needs to be resolved, and how far round the line that holds.
  double cell_size, radius;
};

/// Those of a part that the domain's cells are too large for.
std::vector<Feature> find_features(const Setup& setup, const Geometry& geometry, int part);

/// Whether a point lies in a part's body; or outside one that holds the air.
bool is_in_solid(const Setup& setup, const Geometry& geometry, const Vec3& point);

}  // namespace lbm
