#pragma once

#include "solver/radiation/ray_tracer.hpp"
#include "solver/radiation/surfels.hpp"

namespace lbm {

/// Where the sun of a case shines. All that it is made from must outlive it.
class Sunlight {
 public:
  Sunlight(const Setup& setup, const VoxelLevels& levels, const Surfels& surfels, const RayTracer& tracer)
      : setup_(setup),
        levels_(levels),
        surfels_(surfels),
        tracer_(tracer),
        towards_sun_(-1 * setup.heat.value().sun.value().direction) {}

  /// The share of its beam that reaches a point in the air.
  double share_at(const Vec3& point) const { return share_along({point, towards_sun_}); }

  /// Collective. For each surfel, the power that it stops over the irradiance, in m2.
  std::vector<double> lit_areas() const;

 private:
  double share_along(RayTracer::Ray ray) const;
  double transmittance_of(int patch) const;

  const Setup& setup_;
  const VoxelLevels& levels_;
  const Surfels& surfels_;
  const RayTracer& tracer_;
  Vec3 towards_sun_;
};

}  // namespace lbm
