#include "driver/run/report_cuts.hpp"

#include <fmt/format.h>

#include "driver/run/plane_points.hpp"
#include "solver/monitors/point_sampler.hpp"

namespace lbm {
namespace {

constexpr int most_points_across_cut = 440;
constexpr std::size_t most_own_planes = 6;

std::vector<Plane> planes_to_show(const Setup& setup, std::vector<Plane> planes) {
  planes.resize(std::min(planes.size(), most_own_planes));
  const Domain& domain = setup.domain;
  const Vec3 focus = domain.frame.point_to_map(setup.focus());
  const auto flat_sides = std::count(domain.cells.begin(), domain.cells.end(), 1);
  const double last_digit =
      std::pow(10, std::floor(std::log10(domain.lattice(setup.level_count() - 1).cell_size / 2)));
  for (const int axis : {1, 2, 0}) {
    const auto is_across = [&](const Plane& plane) { return plane.axis == axis && !plane.ground; };
    if ((flat_sides == 0 || domain.cells[axis] == 1) && std::none_of(planes.begin(), planes.end(), is_across))
      planes.push_back({"", axis, last_digit * static_cast<double>(std::llround(focus[axis] / last_digit))});
  }
  return planes;
}

void read_fields(Simulation& simulation, const std::vector<Vec3>& points, int axis, CutPicture& cut) {
  const PointSampler sampler(simulation, points);
  const bool of_means = simulation.sample_count() > 0;
  const std::string prefix = of_means ? "mean_" : "";
  std::vector<PictureField>& fields = cut.fields;
  fields = {{prefix + "speed"}, {prefix + "pressure"}};
  cut.velocity = {{"right"}, {"up"}};
  const auto add = [&](double speed, double pressure, const Vec3& velocity) {
    fields[0].numbers.push_back(static_cast<float>(speed));
    fields[1].numbers.push_back(static_cast<float>(pressure));
    const Triple<float> on_map = to_floats(simulation.setup().domain.frame.vector_to_map(velocity));
    cut.velocity[0].numbers.push_back(on_map[axes_in_plane(axis).first]);
    cut.velocity[1].numbers.push_back(on_map[axes_in_plane(axis).second]);
  };
  const Vec3 none{NAN, NAN, NAN};
  if (of_means) {
    for (const std::optional<Statistics>& kept : sampler.read_statistics())
      kept ? add(kept->mean_speed, kept->mean.pressure, kept->mean.velocity) : add(NAN, NAN, none);
  } else {
    for (const std::optional<Reading>& now : sampler.read())
      now ? add(length(now->velocity), now->pressure, now->velocity) : add(NAN, NAN, none);
  }
  auto scalar = simulation.setup().scalars.begin();
  for (const std::vector<double>& values : sampler.read_scalars(of_means))
    fields.push_back({prefix + (scalar++)->name, {values.begin(), values.end()}});
  // Temperature says more of a room than pressure does.
  if (simulation.setup().heat) std::rotate(fields.begin() + 1, fields.begin() + 2, fields.end());
}

/// A wall thinner than the points are apart would not show, so the nearer of two points on its sides stands
/// for it. Turning parts are shown where they are.
void mark_walls(const Simulation& simulation, const std::vector<Vec3>& points, CutPicture& cut) {
  std::vector<int> walls;
  const std::vector<float>& speeds = cut.fields.front().numbers;
  const TurningCover cover(simulation);
  for (int here = 0; here < std::ssize(speeds); ++here) {
    if (cover.holds(points[here])) walls.push_back(here);
    for (const int next : {(here + 1) % cut.width > 0 ? here + 1 : here, here + cut.width}) {
      if (next == here || next >= std::ssize(speeds) || std::isnan(speeds[here] + speeds[next])) continue;
      simulation.voxels().surfaces().for_crossings(
          points[here], points[next] - points[here], 1,
          [&](int /*part*/, int /*face*/, double t) { walls.push_back(t < 0.501 ? here : next); });
    }
  }
  for (std::vector<PictureField>* fields : {&cut.fields, &cut.velocity}) {
    for (PictureField& field : *fields) {
      for (const int wall : walls) field.numbers[wall] = NAN;
    }
  }
}

}  // namespace

std::vector<CutPicture> sample_cuts(Simulation& simulation, const std::vector<Plane>& planes) {
  std::vector<CutPicture> cuts;
  for (const Plane& plane : planes_to_show(simulation.setup(), planes)) {
    const PlanePoints placed = place_picture(simulation, plane, most_points_across_cut);
    const VtkImage& image = placed.image;
    const auto axis_along = [&](int axis) {
      const double low = image.origin[axis] - image.spacing / 2;
      return Axis{fmt::format("{} (m)", "xyz"[axis]), low, low + image.spacing * image.points.end[axis]};
    };
    const auto [right, up] = axes_in_plane(plane.axis);
    const std::string place = plane.ground ? fmt::format("{:g} m above the ground", plane.position)
                                           : fmt::format("{} = {:.10g} m", "xyz"[plane.axis], plane.position);
    cuts.push_back({plane.name.empty() ? place : plane.name + ": " + place, axis_along(right), axis_along(up),
                    image.points.end[right], image.points.end[up]});
    read_fields(simulation, placed.points, plane.axis, cuts.back());
    mark_walls(simulation, placed.points, cuts.back());
  }
  return cuts;
}

}  // namespace lbm
