#pragma once

#include "solver/geometry/voxels.hpp"

namespace lbm {

/// Where a straight line first meets a part or a closed face, with the normal turned against it. The line
/// goes on through periodic and slip faces. One that starts beyond a closed face meets that at once.
std::optional<MetWall> cast_ray(const Voxels& voxels, Vec3 from, Vec3 way);

}  // namespace lbm
