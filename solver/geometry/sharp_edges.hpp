#pragma once

#include "solver/geometry/voxels.hpp"

namespace lbm {

/// The plane that stands for the wall at an air cell, `height` cells below its centre.
struct WallPlane {
  Vec3 normal;
  double height;
};

/// Whether the cell's own links show that its wall ends: one leads round a sharp edge, or passes well behind
/// the plane without being `cut`.
bool is_at_sharp_edge(const Voxels& voxels, const Cell& cell, Directions cut, const WallPlane& wall);

/// Whether the wall ends within `reach` cells, or falls away by more than that. It looks along rays, so
/// neither the triangles' sizes matter, nor which parts make up the wall.
bool is_near_sharp_edge(const Voxels& voxels, const Cell& cell, const WallPlane& wall, double reach);

}  // namespace lbm
