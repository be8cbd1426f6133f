// What in the geometry needs finer cells.
#pragma once

#include <vector>

#include "solver/geometry/voxels.hpp"

namespace lbm {

/// Along a radius of curvature, along the narrower face at a sharp edge, and across a gap.
inline constexpr double cells_per_radius = 6;
inline constexpr double cells_per_face = 8;
inline constexpr double cells_per_gap = 6;

/// A straight stretch of a part that asks for small cells: an edge, a crease of a curved surface, or the way
/// across a gap.
struct Feature {
  Line line;
  /// What it needs to be resolved, and how far round the line that holds.
  double cell_size, radius;
  enum class Kind : std::uint8_t { edge, curve, gap } kind;
  /// How much of it there is, among those of its kind.
  double weight;
};

/// Those of a part that the domain's cells are too large for. Gaps are looked for at points `spacing` apart.
std::vector<Feature> find_features(const Setup& setup, const Geometry& geometry, int part, double spacing);

/// Whether a point lies in a part's body; or outside one that holds the air.
bool is_in_solid(const Setup& setup, const Geometry& geometry, const Vec3& point);

}  // namespace lbm
