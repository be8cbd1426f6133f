#pragma once

#include "solver/simulation.hpp"

namespace lbm {

bool is_within_reach(const Domain& domain, const Vec3& point);
/// Empty unless the point is in the air, and this rank's work.
std::vector<Neighbour> stencil_at(const Plan& plan, const Vec3& point);

/// Interpolates the flow at fixed points, from the air cells that each of them can see. A point is the work
/// of the rank that owns its nearest cell. All functions that make or read it are collective.
class PointSampler {
 public:
  PointSampler(Simulation& simulation, const std::vector<Vec3>& points);

  /// Neither inside a solid nor outside the domain.
  bool is_in_air(std::size_t point) const { return places_[point] >= 0; }

  /// Nothing for a point that is not in the air.
  std::vector<std::optional<Reading>> read() const;
  /// In SI units. Nothing at all before the first sample.
  std::vector<std::optional<Statistics>> read_statistics() const;

  /// For each scalar, its value or its mean at each point. NaN where there is none.
  std::vector<std::vector<double>> read_scalars(bool of_means = false) const;

 private:
  struct Stencils;

  PointSampler(Simulation& simulation, const Stencils& stencils);
  template <class T>
  std::vector<T> interpolate() const;

  Simulation& simulation_;
  Buffer<Neighbour> neighbours_;
  Buffer<Index> starts_;
  Buffer<Statistics> results_;
  Buffer<double> scalar_results_;
  /// For each point, its place among the results of all ranks.
  std::vector<Index> places_;
};

}  // namespace lbm
