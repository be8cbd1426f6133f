#pragma once

#include "solver/boundaries/boundary_values.hpp"
#include "solver/boundaries/synthetic_eddies.hpp"

namespace lbm {

/// Adds turbulence to an inlet, and leaves its flow rate as it is. Making and using it are collective.
class InflowFluctuations {
 public:
  /// The values must outlive this.
  InflowFluctuations(const BoundaryValues& imposed, const InflowTurbulence& turbulence,
                     const VoxelLevels& levels, double horizon, double time_step);

  BoundaryValues::Term at(double time);

 private:
  /// The links of one cell move together.
  struct Spot {
    std::size_t first_site;
    /// The directions of u, v and w, each times its rms; or else times the intensity, for unit speed.
    Triple<Vec3> axes;
  };

  std::vector<Vec3> mean_velocities(const BoundaryValues::Term& term, double time) const;
  /// Returns their centres.
  std::vector<Vec3> list_spots(const VoxelLevels& levels);
  Vec3 mean_stream(const VoxelLevels& levels) const;
  double eddy_time(double time);

  const BoundaryValues& imposed_;
  const Ranks& ranks_;
  const InflowTurbulence& turbulence_;

  std::vector<Spot> spots_;
  std::vector<Triple<float>> points_;
  /// For each site.
  std::vector<Index> spot_of_;
  /// Of a steady inlet; else of the first time at which it was seen to blow.
  BoundaryValues::Term mean_;
  std::vector<Vec3> mean_velocities_;
  std::optional<SyntheticEddies> eddies_;
  /// The eddies' own time at 0, `interval_`, twice that and so on.
  double interval_;
  std::vector<double> eddy_times_{0};
};

}  // namespace lbm
