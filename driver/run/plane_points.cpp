#include "driver/run/plane_points.hpp"

#include "solver/base/parallel.hpp"

namespace lbm {
namespace {

/// Its points lie along the map's axes. If the domain is turned, they are the same for every wind.
VtkImage image_of(const Domain& domain, const Plane& plane, const Box& window, double spacing) {
  const Bounds own{domain.min + domain.cell_size * to_vec3(window.begin),
                   domain.min + domain.cell_size * to_vec3(window.end)};
  const Bounds bounds = domain.frame.bounds_to_map(own);
  VtkImage image{0, {}, {}, spacing};
  for (int axis = 0; axis < 3; ++axis) {
    const double zero = axis < 2 && domain.frame.is_turned() ? domain.frame.pivot[axis] : domain.min[axis];
    const auto steps_to = [&](const Vec3& corner) { return std::round((corner[axis] - zero) / spacing); };
    const bool is_flat = domain.ratio()[axis] == 1 && !domain.frame.is_turned();
    image.origin[axis] =
        is_flat ? domain.lattice().centre({})[axis] : zero + (steps_to(bounds.min) + 0.5) * spacing;
    image.points.end[axis] =
        is_flat ? 1 : std::max(1, static_cast<int>(steps_to(bounds.max) - steps_to(bounds.min)));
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

PlanePoints place_points(const Plan& plan, const Plane& plane, VtkImage image, int most) {
  const Domain& domain = plan.setup().domain;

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

}  // namespace

VtkImage image_of_plane(const Domain& domain, int level_count, const Plane& plane) {
  constexpr int most_along_side = 2048;
  const auto with = [&](double spacing) { return image_of(domain, plane, {{}, domain.cells}, spacing); };
  int level = level_count - 1;
  while (level > 0 && std::ranges::max(with(domain.lattice(level).cell_size).points.end) > most_along_side)
    --level;
  return with(plane.cell_size.value_or(domain.lattice(level).cell_size));
}

PlanePoints place_plane(const Plan& plan, const Plane& plane) {
  return place_points(plan, plane, image_of_plane(plan.setup().domain, plan.setup().level_count(), plane),
                      most_cells_per_side);
}

PlanePoints place_picture(const Plan& plan, const Plane& plane, int most) {
  const Setup& setup = plan.setup();
  return place_points(plan, plane,
                      image_of(setup.domain, plane, setup.finest_window(),
                               setup.domain.lattice(setup.level_count() - 1).cell_size),
                      most);
}

}  // namespace lbm
