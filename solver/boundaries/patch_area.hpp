#pragma once

#include "solver/boundaries/link_list.hpp"

namespace lbm {

struct AreaElement {
  Vec3 point;
  /// Into the air, in m2.
  Vec3 area;
};

/// A rule for integrals over the true shape of a patch, and not its cells: this block's share of it.
std::vector<AreaElement> area_elements(const Setup& setup, const Voxels& voxels, int patch);

/// Collective. For an inlet on whole faces, the strips between its cells' sides and the walls of parts; their
/// areas are negative where a wall cuts into a cell. None unless walls shut it in along an axis, as in a
/// duct: a stream over open ground is to keep its speed.
std::optional<std::vector<AreaElement>> strips_of_duct(const Domain& domain, const Voxels& voxels,
                                                       const std::vector<Site>& sites);

}  // namespace lbm
