#include "solver/radiation/radiant_temperature.hpp"

#include <numbers>

#include "solver/radiation/enclosure.hpp"

namespace lbm {
namespace {

/// The mean of the radiosities that a point sees; NaN if it lies in a solid.
double surrounding_radiosity(const RadiantScene& scene, const Vec3& point) {
  constexpr int rays = 512;
  double sum = 0;
  int seen = 0;
  for (int n = 0; n < rays; ++n) {
    // A Fibonacci spiral covers the sphere evenly.
    const double height = 1 - (2 * n + 1.0) / rays;
    const double angle = 2 * std::numbers::pi * std::numbers::phi * n;
    const double radius = std::sqrt(1 - height * height);
    RayTracer::Ray ray{point, {radius * std::cos(angle), radius * std::sin(angle), height}};
    const std::optional<Hit> hit = scene.tracer.trace(ray);
    const int surfel = hit ? scene.surfels.find(*hit) : -1;
    if (surfel < 0) continue;
    sum += scene.radiosities[surfel];
    ++seen;
  }
  return 2 * seen > rays ? sum / seen : NAN;
}

/// Rays start only from a lattice of some thousand stations, a few cells apart on each level.
class Stations {
 public:
  Stations(const RadiantScene& scene, std::span<const Vec3> points) : scene_(scene) {
    const double cells = active_cells_in(scene.levels);
    const double wanted = std::clamp(4 * std::sqrt(cells), 1000.0, 8000.0);
    width_ = std::max(1.0, std::pow(cells / wanted, 1.0 / std::max(1, scene.setup.domain.dimensions())));

    for (const Vec3& point : points) is_obstructed_.try_emplace(box_at(point).first);
    for (auto& [box, is_obstructed] : is_obstructed_) {
      is_obstructed = scene.levels.front().surfaces().may_touch({place_of(box), place_of(corner_of(box, 7))});
      for (int corner = 0; corner < 8; ++corner) values_.try_emplace(corner_of(box, corner));
    }
    std::vector<std::pair<const Station, double>*> all;
    for (auto& each : values_) all.push_back(&each);
    parallel_for(std::ssize(all),
                 [&](Index i) { all[i]->second = surrounding_radiosity(scene, place_of(all[i]->first)); });
  }

  /// From those round a point that are in its sight.
  double radiosity_at(const Vec3& point) const {
    const auto [box, shares] = box_at(point);
    const bool is_obstructed = is_obstructed_.at(box);
    double sum = 0;
    double total = 0;
    for (int corner = 0; corner < 8; ++corner) {
      const Station station = corner_of(box, corner);
      double weight = 1;
      for (int axis = 0; axis < 3; ++axis)
        weight *= (corner >> axis & 1) != 0 ? shares[axis] : 1 - shares[axis];
      const double value = values_.at(station);
      if (weight == 0 || std::isnan(value) ||
          (is_obstructed && scene_.levels.front().geometry->first_wall(point, place_of(station) - point)))
        continue;
      sum += weight * value;
      total += weight;
    }
    return total > 0 ? sum / total : surrounding_radiosity(scene_, point);
  }

 private:
  /// A level, and a place among its stations.
  using Station = std::pair<int, Cell>;

  static Station corner_of(const Station& box, int corner) {
    return {box.first, box.second + Cell{corner & 1, corner >> 1 & 1, corner >> 2}};
  }

  /// The lowest of the stations round a point, and how far the point is towards the next along each axis.
  std::pair<Station, Vec3> box_at(const Vec3& point) const {
    const Lattice lattice = scene_.setup.domain.lattice(scene_.setup.level_at(point));
    Vec3 shares = (1 / width_) * lattice.to_lattice(point);
    Cell first{};
    for (int axis = 0; axis < 3; ++axis) {
      first[axis] = static_cast<int>(std::floor(shares[axis]));
      shares[axis] -= first[axis];
    }
    return {{lattice.level, first}, shares};
  }

  Vec3 place_of(const Station& station) const {
    const Lattice lattice = scene_.setup.domain.lattice(station.first);
    return lattice.bounds()
        .grown(-0.25 * lattice.cell_size)
        .nearest_to(lattice.to_world(width_ * to_vec3(station.second)));
  }

  const RadiantScene& scene_;
  /// In cells.
  double width_;
  std::map<Station, bool> is_obstructed_;
  std::map<Station, double> values_;
};

}  // namespace

std::vector<float> radiant_temperatures(const RadiantScene& scene, std::span<const Vec3> points) {
  // A sphere shows the beam a quarter of its surface. Clothes take up 0.7 of that, and emit 0.97 (VDI 3787).
  constexpr double felt_share = 0.25 * 0.7 / 0.97;
  const Stations stations(scene, points);
  std::optional<Sunlight> sun;
  if (scene.irradiance > 0) sun.emplace(scene.setup, scene.levels, scene.surfels, scene.tracer);
  std::vector<float> temperatures(points.size());
  parallel_for(std::ssize(points), [&](Index i) {
    const double flux = stations.radiosity_at(points[i]) +
                        (sun ? felt_share * scene.irradiance * sun->share_at(points[i]) : 0);
    temperatures[i] = static_cast<float>(std::sqrt(std::sqrt(flux / stefan_boltzmann)) - zero_celsius);
  });
  return temperatures;
}

}  // namespace lbm
