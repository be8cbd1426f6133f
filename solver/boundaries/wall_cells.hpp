#pragma once

#include "solver/boundaries/link_list.hpp"

namespace lbm {

struct WallList {
  /// One for each boundary cell; empty if no rank has a wall.
  std::vector<WallCell> cells;
  int region_count = 0;
};

/// Collective.
WallList list_walls(const Setup& setup, const Voxels& voxels, const LinkList& list);

/// For the air `distance` cells above a point of a wall. `roughness` is in cells too.
WallLaw wall_law_at(const Setup& setup, const Voxels& voxels, const Vec3& point, const Vec3& normal,
                    double distance, double roughness);

/// The roughness length at a patch.
double roughness_of(const Setup& setup, const Patches::Patch& patch);

}  // namespace lbm
