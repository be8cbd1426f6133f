#pragma once

#include "solver/geometry/voxels.hpp"

namespace lbm {

/// Walls whose normals have a lower cosine meet in a sharp edge. It is a little short of 60 degrees, where
/// rounding would decide for each link of a hexagonal prism.
inline constexpr double sharp_cosine = 0.55;
/// Faces whose normals have a lower cosine are the sides of a blade, of under 50 degrees.
inline constexpr double blade_cosine = -0.65;

/// A plane `height` cells below the centre of an air cell.
struct WallPlane {
  Vec3 normal;
  double height;
};

struct SharpEdge {
  /// They meet in the nearest edge. A cell beside one has a negative height over the other.
  std::array<WallPlane, 2> faces;
  /// The normals of the faces beyond all edges that are near, as at the corner of a box.
  std::vector<Vec3> beyond;
};

/// The edge within three cells, if the wall turns there by over 57 degrees. A rounding of up to about that
/// radius counts too. The rim of a blade of under 50 degrees does not, sharp or rounded: air must slip away
/// from it on both sides, and cannot follow it round anyway. It looks along rays, so neither the triangles'
/// sizes matter, nor which parts make up the wall.
std::optional<SharpEdge> find_sharp_edge(const Voxels& voxels, const Cell& cell, const WallPlane& wall);

}  // namespace lbm
