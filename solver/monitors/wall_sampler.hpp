#pragma once

#include "solver/geometry/facets.hpp"
#include "solver/monitors/point_sampler.hpp"

namespace lbm {

/// That of the surface where the case or the solids set it, and else that of the air next to it.
double wall_temperature(const Simulation& simulation, const Hit& hit, double of_air, bool of_means);

/// What the air does to each facet of a part. Every rank holds all facets, and making and reading it are
/// collective.
class WallSampler {
 public:
  struct Loads {
    std::vector<double> pressure;
    /// The force of friction on each square metre.
    std::vector<Vec3> shear;
  };

  WallSampler(Simulation& simulation, int part);

  const std::vector<Facet>& facets() const { return facets_; }
  Loads read() const;
  /// From the mean flow. `statistics` are those of the air next to each facet; nothing before the first
  /// sample.
  struct Means {
    std::vector<std::optional<Statistics>> statistics;
    std::vector<Vec3> shear;
  };
  Means read_means() const;
  std::vector<double> read_temperatures(bool of_means) const;

 private:
  /// `velocity(point)` takes the number of a point of the sampler.
  std::vector<Vec3> shear(const std::function<Vec3(std::size_t)>& velocity) const;

  Simulation& simulation_;
  std::vector<Facet> facets_;
  std::vector<WallLaw> laws_;
  /// Three points in front of each facet.
  PointSampler sampler_;
};

}  // namespace lbm
