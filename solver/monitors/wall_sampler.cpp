#include "solver/monitors/wall_sampler.hpp"

#include "solver/boundaries/wall_cells.hpp"

namespace lbm {
namespace {

/// In cells. The second is far enough out for all its neighbours to be in the air.
constexpr std::array<double, 3> distances{facet_clearance, 1.5, 3};

std::vector<Facet> all_facets(const Simulation& simulation, int part) {
  const Domain& domain = simulation.setup().domain;
  std::vector<Facet> facets = simulation.ranks().gather<Facet>(
      wetted_facets(simulation.setup(), simulation.voxels(), surface_of_part(part),
                    domain.bounds().grown(domain.cell_size)));
  std::sort(facets.begin(), facets.end(),
            [](const Facet& a, const Facet& b) { return a.corners < b.corners; });
  return facets;
}

/// A point behind another surface gives way to one that the sampler takes to be outside the domain.
std::vector<Vec3> points_before(const Simulation& simulation, const std::vector<Facet>& facets) {
  const double cell_size = simulation.setup().domain.cell_size;
  std::vector<Vec3> points;
  for (const Facet& facet : facets) {
    const Hit& hit = facet.hit;
    double clear = Bounds::far;
    for (const Surface& surface : simulation.voxels().surfaces()) {
      surface.for_crossings(hit.point, cell_size * hit.normal, distances.back(),
                            [&](int /*face*/, double distance) {
                              if (distance > facet_clearance) clear = std::min(clear, distance);
                            });
    }
    for (const double distance : distances) {
      points.push_back(distance < clear ? hit.point + distance * cell_size * hit.normal : Bounds().min);
    }
  }
  return points;
}

}  // namespace

WallSampler::WallSampler(Simulation& simulation, int part)
    : simulation_(simulation),
      facets_(all_facets(simulation, part)),
      sampler_(simulation, points_before(simulation, facets_)) {}

/// Nothing where air passes through the surface.
std::vector<std::optional<Vec3>> WallSampler::wall_velocities() const {
  const Patches& patches = simulation_.voxels().patches();
  std::vector<std::optional<Vec3>> velocities(facets_.size());
  std::map<int, std::vector<std::size_t>> moving;
  for (std::size_t i = 0; i < facets_.size(); ++i) {
    const Patches::Patch& patch = patches[patches.patch_at(facets_[i].hit)];
    if (patch.role == Role::resting_wall) velocities[i] = Vec3{};
    if (patch.role == Role::moving_wall) moving[patch.boundary].push_back(i);
  }
  const double ramp = smooth_ramp(simulation_.step(), simulation_.schedule().ramp_steps);
  for (const auto& [index, numbers] : moving) {
    const BoundaryCondition& wall = simulation_.setup().boundaries[index];
    std::vector<Vec3> points;
    for (const std::size_t i : numbers) points.push_back(facets_[i].hit.point);
    const std::vector<Vec3> given = lbm::wall_velocities(wall, points, simulation_.time());
    for (std::size_t n = 0; n < numbers.size(); ++n) velocities[numbers[n]] = ramp * given[n];
  }
  return velocities;
}

std::vector<Vec3> WallSampler::shear(const std::function<Vec3(std::size_t)>& velocity) const {
  const Setup& setup = simulation_.setup();
  const Patches& patches = simulation_.voxels().patches();
  const double distance = distances[1] * setup.domain.cell_size;
  const double per_slope = setup.fluid.density * setup.fluid.kinematic_viscosity / distance;
  const std::vector<std::optional<Vec3>> walls = wall_velocities();
  std::vector<Vec3> stresses(facets_.size());
  for (std::size_t i = 0; i < facets_.size(); ++i) {
    const std::optional<Vec3>& wall = walls[i];
    if (!wall || !sampler_.is_in_air(3 * i + 1)) continue;
    // A parabola through the wall and both points, or a line if the second is not in the air.
    const Vec3 near = velocity(3 * i + 1) - *wall;
    const Vec3 slope = sampler_.is_in_air(3 * i + 2) ? 2 * near - 0.5 * (velocity(3 * i + 2) - *wall) : near;
    const Vec3& normal = facets_[i].hit.normal;
    stresses[i] = per_slope * (slope - dot(slope, normal) * normal);
    const double share =
        modelled_share(static_cast<float>(length(near) * distance / setup.fluid.kinematic_viscosity));
    const Vec3 stream = near - dot(near, normal) * normal;
    if (!simulation_.flow().has_wall_model() || share == 0 || length(stream) == 0) continue;
    const double roughness = roughness_of(setup, patches[patches.patch_at(facets_[i].hit)]);
    const double friction = friction_speed(length(stream), distance, setup.fluid.kinematic_viscosity,
                                           rough_wall_speed(distance, roughness));
    stresses[i] =
        (1 - share) * stresses[i] + share * setup.fluid.density * friction * friction * normalized(stream);
  }
  return stresses;
}

WallSampler::Loads WallSampler::read() const {
  const std::vector<std::optional<Reading>> readings = sampler_.read();
  Loads loads{.shear =
                  shear([&](std::size_t point) { return readings[point].value_or(Reading{}).velocity; })};
  for (std::size_t i = 0; i < facets_.size(); ++i)
    loads.pressure.push_back(readings[3 * i].value_or(Reading{}).pressure);
  return loads;
}

WallSampler::Means WallSampler::read_means() const {
  const std::vector<std::optional<Statistics>> all = sampler_.read_statistics();
  Means means{.shear =
                  shear([&](std::size_t point) { return all[point].value_or(Statistics{}).mean.velocity; })};
  for (std::size_t i = 0; i < facets_.size(); ++i) means.statistics.push_back(all[3 * i]);
  return means;
}

}  // namespace lbm
