#include "solver/monitors/wall_sampler.hpp"

#include "solver/base/parallel.hpp"
#include "solver/boundaries/wall_cells.hpp"

namespace lbm {
namespace {

/// In cells. The second is far enough out for all its neighbours to be in the air.
constexpr std::array<double, 3> distances{facet_clearance, usual_sample_height, 3};

std::vector<Facet> all_facets(const Simulation& simulation, int part) {
  const Lattice& lattice = simulation.block().lattice;
  std::vector<Facet> facets = simulation.ranks().gather<Facet>(
      wetted_facets(simulation.setup(), simulation.voxel_levels(), surface_of_part(part),
                    lattice.bounds().grown(lattice.cell_size)));
  std::sort(facets.begin(), facets.end(),
            [](const Facet& a, const Facet& b) { return a.corners < b.corners; });
  return facets;
}

/// A point behind another surface, or a last one at a part that spins, gives way to one that the sampler
/// takes to be outside the domain.
std::vector<Vec3> points_before(const Simulation& simulation, const std::vector<Facet>& facets) {
  std::vector<Vec3> points(distances.size() * facets.size());
  std::vector<SweptBody> swept;
  for (const TurningGrid& grid : simulation.turning_grids())
    swept.emplace_back(simulation.setup(), grid.parts(), grid.level().number());
  parallel_for(std::ssize(facets), [&](Index i) {
    const Hit& hit = facets[i].hit;
    const double cell_size = simulation.levels()[hit.level].units().length;
    double clear = Bounds::far;
    simulation.voxels().surfaces().for_crossings(hit.point, cell_size * hit.normal, distances.back(),
                                                 [&](int /*part*/, int /*face*/, double distance) {
                                                   if (distance > facet_clearance)
                                                     clear = std::min(clear, distance);
                                                 });
    for (const SweptBody& body : swept) {
      if (body.distance(hit.point + distances.back() * cell_size * hit.normal, 1) < 1)
        clear = std::min(clear, distances.back());
    }
    for (std::size_t n = 0; n < distances.size(); ++n)
      points[distances.size() * i + n] =
          distances[n] < clear ? hit.point + distances[n] * cell_size * hit.normal : Bounds().min;
  });
  return points;
}

}  // namespace

double wall_temperature(const Simulation& simulation, const Hit& hit, double of_air, bool of_means) {
  const Patches& patches = simulation.voxels().patches();
  if (const int boundary = patches[patches.patch_at(hit)].boundary; boundary != Patches::no_boundary) {
    const std::optional<WallHeat>& heat = simulation.setup().boundaries[boundary].heat;
    if (heat && heat->kind == WallHeat::Kind::temperature && !(of_means && heat->value.varies_in_time()))
      return heat->value.at({&hit.point, 1}, simulation.time()).front();
  }
  const Solids* const solids = simulation.solids();
  return solids == nullptr ? of_air : solids->surface_temperature(hit, of_means).value_or(of_air);
}

WallSampler::WallSampler(Simulation& simulation, int part)
    : simulation_(simulation),
      facets_(all_facets(simulation, part)),
      laws_(facets_.size()),
      sampler_(simulation, points_before(simulation, facets_), false) {
  const Setup& setup = simulation.setup();
  parallel_for(std::ssize(facets_), [&](Index i) {
    const Hit& hit = facets_[i].hit;
    const Voxels& voxels = simulation.voxel_levels()[hit.level];
    const double roughness = roughness_of(setup, voxels.patches()[voxels.patches().patch_at(hit)]);
    laws_[i] = wall_law_at(setup, voxels, hit.point, hit.normal, usual_sample_height,
                           roughness / voxels.block.lattice.cell_size);
  });
}

std::vector<Vec3> WallSampler::shear(const std::function<Vec3(std::size_t)>& velocity) const {
  const Setup& setup = simulation_.setup();
  const std::vector<std::optional<Vec3>> walls = wall_velocities_at(
      simulation_, std::ssize(facets_), [&](Index i) -> const Hit& { return facets_[i].hit; });
  std::vector<Vec3> stresses(facets_.size());
  for (std::size_t i = 0; i < facets_.size(); ++i) {
    const std::optional<Vec3>& wall = walls[i];
    if (!wall || !sampler_.is_in_air(3 * i + 1)) continue;
    const double cell_size = simulation_.levels()[facets_[i].hit.level].units().length;
    const double distance = distances[1] * cell_size;
    const double per_slope = setup.fluid.density * setup.fluid.kinematic_viscosity / distance;
    // A parabola through the wall and both points, or a line if the second is not in the air.
    const Vec3 near = velocity(3 * i + 1) - *wall;
    const Vec3 slope = sampler_.is_in_air(3 * i + 2) ? 2 * near - 0.5 * (velocity(3 * i + 2) - *wall) : near;
    const Vec3& normal = facets_[i].hit.normal;
    stresses[i] = per_slope * (slope - dot(slope, normal) * normal);
    const Vec3 stream = near - dot(near, normal) * normal;
    // The law counts lengths in cells.
    const auto viscosity = static_cast<float>(setup.fluid.kinematic_viscosity / cell_size);
    const double share = laws_[i].share(static_cast<float>(length(stream)), viscosity);
    if (share == 0) continue;
    const double friction = laws_[i].friction(static_cast<float>(length(stream)), viscosity);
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
    loads.pressure.push_back(readings[3 * i].value_or(simulation_.to_reading({})).pressure);
  return loads;
}

std::vector<double> WallSampler::read_temperatures(bool of_means) const {
  const std::vector<double> air = sampler_.read_scalars(of_means).front();
  std::vector<double> temperatures(facets_.size());
  parallel_for(std::ssize(facets_), [&](Index i) {
    temperatures[i] = wall_temperature(simulation_, facets_[i].hit, air[distances.size() * i], of_means);
  });
  return temperatures;
}

WallSampler::Means WallSampler::read_means() const {
  const std::vector<std::optional<Statistics>> all = sampler_.read_statistics();
  Means means{.shear =
                  shear([&](std::size_t point) { return all[point].value_or(Statistics{}).mean.velocity; })};
  for (std::size_t i = 0; i < facets_.size(); ++i) means.statistics.push_back(all[3 * i]);
  return means;
}

}  // namespace lbm
