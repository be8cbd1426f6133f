#include "solver/radiation/ray_tracer.hpp"

#include <numeric>

#if LBM_EMBREE_VERSION == 3
#include <embree3/rtcore.h>
#else
#include <embree4/rtcore.h>
#endif

#include "kernels/base/errors.hpp"

namespace lbm {
namespace {

/// A slip face is a plane of symmetry, but for the lid of a wind tunnel.
bool is_sky(const Setup& setup, int face) {
  const Vec3 gravity = setup.heat.value().gravity;
  const auto is_wind = [](const BoundaryCondition& boundary) {
    return boundary.type == BoundaryType::inlet && leads_outdoors(boundary);
  };
  return setup.grid().sides[face] == Side::mirror &&
         face_sign(face) * gravity[face_axis(face)] < -0.5 * length(gravity) &&
         std::ranges::any_of(setup.boundaries, is_wind);
}

void find_first_hit(RTCScene scene, RTCRayHit& query) {
#if LBM_EMBREE_VERSION == 3
  RTCIntersectContext context;
  rtcInitIntersectContext(&context);
  rtcIntersect1(scene, &context, &query);
#else
  rtcIntersect1(scene, &query);
#endif
}

std::shared_ptr<RTCSceneTy> scene_of(const std::vector<Triple<Triple<float>>>& triangles) {
  // One thread builds the same tree on every rank.
  const std::shared_ptr<RTCDeviceTy> device(rtcNewDevice("threads=1"), rtcReleaseDevice);
  if (!device) throw ResourceError("Embree, which traces the radiation, cannot start on this processor.");
  std::shared_ptr<RTCSceneTy> scene(rtcNewScene(device.get()), rtcReleaseScene);
  rtcSetSceneFlags(scene.get(), RTC_SCENE_FLAG_ROBUST);
  const std::shared_ptr<RTCGeometryTy> mesh(rtcNewGeometry(device.get(), RTC_GEOMETRY_TYPE_TRIANGLE),
                                            rtcReleaseGeometry);
  void* const corners = rtcSetNewGeometryBuffer(mesh.get(), RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3,
                                                sizeof(Triple<float>), 3 * triangles.size());
  auto* const numbers = static_cast<unsigned*>(rtcSetNewGeometryBuffer(
      mesh.get(), RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, 3 * sizeof(unsigned), triangles.size()));
  if (corners != nullptr && numbers != nullptr) {
    std::ranges::copy(triangles, static_cast<Triple<Triple<float>>*>(corners));
    std::iota(numbers, numbers + 3 * triangles.size(), 0U);
    rtcCommitGeometry(mesh.get());
    rtcAttachGeometry(scene.get(), mesh.get());
  }
  rtcCommitScene(scene.get());
  if (rtcGetDeviceError(device.get()) != RTC_ERROR_NONE)
    throw ResourceError(
        "There is no room for the parts' triangles in Embree. Export the parts more coarsely.");
  return scene;
}

}  // namespace

bool is_open_to_outdoors(const Setup& setup, const Patches::Patch& patch) {
  return (patch.boundary != Patches::no_boundary && leads_outdoors(setup.boundaries[patch.boundary])) ||
         (patch.surface < face_count && is_sky(setup, patch.surface));
}

RayTracer::RayTracer(const Setup& setup, std::shared_ptr<const Geometry> geometry)
    : geometry_(std::move(geometry)),
      domain_(setup.domain.bounds()),
      clearance_(std::max(1e-3 * setup.finest_cell_size(), 1e-6 * length(domain_.size()))) {
  for (int face = 0; face < face_count; ++face) {
    sides_[face] = is_sky(setup, face) ? Side::closed : setup.grid().sides[face];
    is_flat_[face_axis(face)] = setup.domain.ratio()[face_axis(face)] == 1;
  }
  std::vector<Triple<Triple<float>>> corners;
  for (int part = 0; part < geometry_->surfaces.count(); ++part) {
    const Mesh& mesh = geometry_->surfaces[part].mesh();
    for (int face = 0; face < std::ssize(mesh.faces); ++face) {
      const Triangle triangle = mesh.triangle(face);
      if (geometry_->is_open_end[part][face] || length(area_vector(triangle)) == 0) continue;
      triangles_.emplace_back(part, face);
      const auto corner = [&](int n) { return to_floats(triangle[n] - domain_.centre()); };
      corners.push_back({corner(0), corner(1), corner(2)});
    }
  }
  if (!corners.empty()) scene_ = scene_of(corners);
}

std::optional<Hit> RayTracer::first_part(const Ray& ray, double reach) const {
  if (!scene_) return std::nullopt;
  const auto [x, y, z] = to_floats(ray.from - domain_.centre());
  const auto [u, v, w] = to_floats(ray.direction);
  RTCRayHit query{.ray = {x, y, z, 0, u, v, w, 0, static_cast<float>(reach), ~0U}};
  query.hit.geomID = RTC_INVALID_GEOMETRY_ID;
  find_first_hit(scene_.get(), query);
  if (query.hit.geomID == RTC_INVALID_GEOMETRY_ID) return std::nullopt;
  const auto [part, face] = triangles_[query.hit.primID];
  const Triangle triangle = geometry_->surfaces[part].mesh().triangle(face);
  const Vec3 normal = normalized(area_vector(triangle));
  const Vec3 point = ray.from + query.ray.tfar * ray.direction;
  return Hit{surface_of_part(part), face, point - dot(point - triangle[0], normal) * normal,
             (dot(normal, ray.direction) > 0 ? -1 : 1) * normal};
}

std::optional<Hit> RayTracer::trace(Ray& ray) const {
  // All is the same across a flat case.
  for (int axis = 0; axis < 3; ++axis) ray.direction[axis] = is_flat_[axis] ? 0 : ray.direction[axis];
  if (length(ray.direction) == 0) return std::nullopt;
  ray.direction = normalized(ray.direction);
  constexpr int most_passes = 1000;
  for (int pass = 0; pass < most_passes; ++pass) {
    std::pair<double, int> exit{Bounds::far, 0};
    for (int axis = 0; axis < 3; ++axis) {
      const double way = ray.direction[axis];
      if (way == 0) continue;
      exit =
          std::min(exit, {std::max(0.0, ((way > 0 ? domain_.max : domain_.min)[axis] - ray.from[axis]) / way),
                          face_of(axis, way > 0 ? 1 : -1)});
    }
    const auto [reach, face] = exit;
    const int axis = face_axis(face);
    const bool is_closed = sides_[face] == Side::closed;
    // A part that lies in a closed face covers it.
    if (const auto hit = first_part(ray, std::max(0.0, reach + (is_closed ? clearance_ : -clearance_))))
      return hit;
    const Vec3 end = domain_.nearest_to(ray.from + reach * ray.direction);
    const Vec3 inwards = link_vector(along(axis, -face_sign(face)));
    if (is_closed) return Hit{face, -1, end, inwards};
    const bool mirrors = sides_[face] == Side::mirror;
    ray.from = end + (mirrors ? clearance_ : domain_.size()[axis] - clearance_) * inwards;
    ray.direction[axis] *= mirrors ? -1 : 1;
  }
  return std::nullopt;
}

}  // namespace lbm
