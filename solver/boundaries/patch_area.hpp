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

}  // namespace lbm
