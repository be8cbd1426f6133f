#pragma once

#include "solver/boundaries/link_list.hpp"

namespace lbm {

/// Collective. Whether an inlet on whole faces meets a part, and walls shut it in at both ends of one axis or
/// at one end of each, as in a duct or a quarter of one. Otherwise it is a stream over open ground.
bool leads_into_duct(const Voxels& voxels, const std::vector<Site>& sites);

}  // namespace lbm
