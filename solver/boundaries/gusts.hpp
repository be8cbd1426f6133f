#pragma once

#include "solver/boundaries/drive.hpp"
#include "solver/boundaries/eddies.hpp"

namespace lbm {

/// Adds turbulence to an inlet, and leaves its flow rate as it is. Making and using it are collective.
class Gusts {
 public:
  /// The drive must outlive this.
  Gusts(const Drive& drive, const InflowTurbulence& turbulence, const Domain& domain, const Voxels& voxels,
        double horizon, double time_step);

  Drive::Term at(double time);

 private:
  /// The links of one cell move together.
  struct Spot {
    std::size_t first_site;
    /// The directions of u, v and w, each times its rms; or else times the intensity, for unit speed.
    Triple<Vec3> axes;
  };

  std::vector<Vec3> mean_velocities(const Drive::Term& term, double time) const;
  double eddy_time(double time);

  const Drive& drive_;
  const Ranks& ranks_;
  const InflowTurbulence& turbulence_;
  double cell_area_;
  std::vector<Spot> spots_;
  std::vector<Triple<float>> points_;
  /// For each site.
  std::vector<Index> spot_of_;
  /// Of a steady inlet; else of the first time at which it was seen to blow.
  Drive::Term mean_;
  std::vector<Vec3> mean_velocities_;
  std::optional<Eddies> eddies_;
  /// The eddies' own time at 0, `interval_`, twice that and so on.
  double interval_;
  std::vector<double> eddy_times_{0};
};

}  // namespace lbm
