// Surfaces in small pieces, for integrals over them and for pictures of them.
#pragma once

#include <functional>

#include "solver/geometry/voxels.hpp"

namespace lbm {

/// Flat and convex.
using Polygon = std::vector<Vec3>;

/// What lies behind a plane, and what lies before it. Corners within a millionth of 1 / |normal| are in both.
std::array<Polygon, 2> split(const Polygon& polygon, const Vec3& point, const Vec3& normal);

/// Splits each polygon that a plane runs through.
void cut_polygons(std::vector<Polygon>& polygons, const Vec3& point, const Vec3& normal,
                  const std::function<bool(const Polygon&)>& may_cut = {});

/// Halves the longest side until `is_small(triangle)`.
void subdivide(const Triangle& triangle, const std::function<bool(const Triangle&)>& is_small,
               const std::function<void(const Triangle&)>& visit);

/// Cuts a triangle into pieces no longer than `size`, and visits those that may reach into a region.
void slice_triangle(const Triangle& triangle, double size, const Bounds& region,
                    const std::function<void(const Triangle&)>& visit);

double longest_side(const Triangle& triangle);

/// How far in front of a part's facet, in cells, the air is looked for.
inline constexpr double facet_clearance = 0.2;

/// The cell in front of a facet, in the whole grid of a level.
struct FacetHome {
  int level;
  Cell cell;
  /// Whether the facet sees its centre.
  bool is_in_sight;
};

/// A piece of a surface, no longer than a cell of the level that its hit names, whose front is in the air. A
/// sheet has one on each side.
struct Facet {
  Triangle corners;
  Hit hit;
  FacetHome home;
};

/// Those of a face or a part that may reach into a region, and lie in the block's own cells. Their places do
/// not depend on the ranks. On a face they end where a part covers it.
std::vector<Facet> wetted_facets(const Setup& setup, const VoxelLevels& levels, int surface,
                                 const Bounds& region);

}  // namespace lbm
