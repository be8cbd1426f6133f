// Surfaces in small pieces, for integrals over them and for pictures of them.
#pragma once

#include <functional>

#include "solver/geometry/voxels.hpp"

namespace lbm {

/// Halves the longest side until `is_small(triangle)`, and passes over the pieces that `is_wanted` rejects.
void subdivide(const Triangle& triangle, const std::function<bool(const Triangle&)>& is_wanted,
               const std::function<bool(const Triangle&)>& is_small,
               const std::function<void(const Triangle&)>& visit);

double longest_side(const Triangle& triangle);

/// How far in front of a part's facet, in cells, the air is looked for.
inline constexpr double facet_clearance = 0.2;

/// A piece of a surface, no longer than a cell, whose front is in the air. A sheet has one on each side.
struct Facet {
  Triangle corners;
  Hit hit;
};

/// Those of a face or a part that may reach into a region, and lie in the block's own cells. Their places do
/// not depend on the ranks. On a face they end where a part covers it.
std::vector<Facet> wetted_facets(const Setup& setup, const Voxels& voxels, int surface, const Bounds& region);

}  // namespace lbm
