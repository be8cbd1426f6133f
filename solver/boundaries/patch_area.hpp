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

/// Collective. Whether an inlet on whole faces meets a part, and walls shut it in at both ends of one axis or
/// at one end of each, as in a duct or a quarter of one. Otherwise it is a stream over open ground.
bool leads_into_duct(const Voxels& voxels, const std::vector<Site>& sites);

}  // namespace lbm
