#pragma once

#include "solver/geometry/cuts.hpp"
#include "solver/geometry/surface.hpp"
#include "solver/setup.hpp"

namespace lbm {

/// A cell, or its image beyond a periodic or a slip face, and its share in the value at a point.
struct Neighbour {
  Cell cell;
  double weight;
  /// -1 on each axis on which the image is mirrored.
  Vec3 signs;
};

/// The cells round a point that `is_air` accepts and that no part hides from it, with trilinear weights that
/// sum to one. A point on a wall sees the air side; a point inside a solid sees nothing.
/// The block must own the nearest cell.
std::vector<Neighbour> visible_neighbours(const Domain& domain, const Block& block,
                                          const std::vector<Surface>& surfaces, const Vec3& point,
                                          const std::function<bool(const Cell&)>& is_air);

}  // namespace lbm
