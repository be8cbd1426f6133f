#include "driver/plane_points.hpp"

#include "solver/parallel.hpp"

namespace lbm {
namespace {

/// Its points lie along the map's axes. If the domain is turned, they are the same for every wind.
VtkImage image_of(const Domain& domain, const Plane& plane) {
  VtkImage image{0, {{}, domain.cells}, domain.centre({}), domain.cell_size};
  const Bounds bounds = domain.frame.bounds_to_map(domain.bounds());
  for (int axis = 0; axis < 2 && domain.frame.is_turned(); ++axis) {
    const auto cells_to = [&](const Vec3& corner) {
      return std::round((corner - domain.frame.pivot)[axis] / domain.cell_size);
    };
    image.origin[axis] = domain.frame.pivot[axis] + (cells_to(bounds.min) + 0.5) * domain.cell_size;
    image.points.end[axis] = std::max(1, static_cast<int>(cells_to(bounds.max) - cells_to(bounds.min)));
  }
  image.points.end[plane.axis] = 1;
  image.origin[plane.axis] = plane.position;
  return image;
}

double ground_level(const Plan& plan, const std::vector<int>& parts, Vec3 point) {
  const Bounds bounds = plan.setup().domain.bounds();
  point[2] = bounds.max[2];
  double depth = bounds.size()[2];
  for (const int part : parts) {
    plan.voxels().surfaces()[part].for_crossings(point, {0, 0, -1}, depth,
                                                 [&](int /*face*/, double t) { depth = std::min(depth, t); });
  }
  return bounds.max[2] - depth;
}

}  // namespace

PlanePoints place_plane(const Plan& plan, const Plane& plane, int most) {
  const Domain& domain = plan.setup().domain;
  VtkImage image = image_of(domain, plane);
  Cell& counts = image.points.end;
  const int stride = ceil_div(*std::max_element(counts.begin(), counts.end()), most);
  for (int axis = 0; axis < 3; ++axis) {
    image.origin[axis] += 0.5 * (std::min(stride, counts[axis]) - 1) * image.spacing;
    counts[axis] = std::max(1, counts[axis] / stride);
  }
  image.spacing *= stride;
  std::vector<Vec3> points(image.points.count());
  std::vector<double> heights(plane.ground ? points.size() : 0);
  parallel_for(std::ssize(points), [&](Index i) {
    points[i] = domain.frame.point_from_map(image.origin + image.spacing * to_vec3(image.points.cell(i)));
    if (plane.ground) points[i][2] += heights[i] = ground_level(plan, *plane.ground, points[i]);
  });
  return {image, std::move(heights), std::move(points)};
}

}  // namespace lbm
