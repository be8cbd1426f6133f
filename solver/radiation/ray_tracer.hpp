#pragma once

#include "solver/geometry/voxels.hpp"

struct RTCSceneTy;

namespace lbm {

/// Whether radiation leaves through a patch, to surroundings that are black.
bool is_open_to_outdoors(const Setup& setup, const Patches::Patch& patch);

/// Follows rays among the parts and the faces, with Embree. They pass through periodic faces, and slip faces
/// mirror them. Any number of threads may use it at once.
class RayTracer {
 public:
  /// The setup must outlive this.
  RayTracer(const Setup& setup, std::shared_ptr<const Geometry> geometry);

  struct Ray {
    Vec3 from, direction;
  };

  /// From a place on a surface, towards the side of `normal`.
  Ray leaving(const Vec3& point, const Vec3& normal, const Vec3& direction) const {
    return {point + clearance_ * normal, direction};
  }

  /// Where it ends, if it does. The ray is left as it arrives there.
  std::optional<Hit> trace(Ray& ray) const;

 private:
  std::optional<Hit> first_part(const Ray& ray, double reach) const;

  std::shared_ptr<const Geometry> geometry_;
  Bounds domain_;
  Triple<bool> is_flat_{};
  std::array<Side, face_count> sides_{};
  /// Embree counts in floats, and so from the domain's centre. This much keeps a ray off its own surface.
  double clearance_;
  /// The part and the triangle of each of the scene's.
  std::vector<std::pair<int, int>> triangles_;
  std::shared_ptr<RTCSceneTy> scene_;
};

}  // namespace lbm
