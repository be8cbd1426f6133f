#pragma once

#include "solver/base/state_values.hpp"
#include "solver/radiation/enclosure.hpp"
#include "solver/radiation/radiant_temperature.hpp"
#include "solver/solids/thermal_plan.hpp"

namespace lbm {

/// What the air has taken from a wall element, in joules, and how much more it would have for each degree.
struct FilmLoad {
  double heat = 0, per_degree = 0;
};

/// The temperatures of walls and parts, and the radiation between them. They live on the host of every rank,
/// and follow the air in steps of their own.
class Solids {
 public:
  /// Collective. All three must outlive this.
  Solids(const Setup& setup, const VoxelLevels& levels, const ThermalPlan& plan);

  /// Catches up with the air, which has seen the present temperatures since the last call. There is a load
  /// for each element.
  void advance(double time, const std::vector<FilmLoad>& loads);

  const std::vector<double>& element_temperatures() const { return surface_; }
  /// Finds what radiation brings the elements at those, unless that is known. Whatever needs it calls this.
  void radiate() const;

  /// For each surface, and then for each boundary.
  struct Reading {
    /// Net, into it.
    double radiation = 0;
    /// Of what conducts.
    double volume = 0, mean_temperature = 0, max_temperature = -Bounds::far;
  };
  const std::vector<Reading>& readings() const;

  /// In joules since the start, up to a time at or after the last step: what each boundary, each part and the
  /// sun have brought, and what is left of that in the solids if the air has taken nothing since.
  struct Books {
    std::map<std::string, double> supplied;
    double stored;
  };
  Books books(double time) const;

  std::optional<Weights> weights_at(const Vec3& point) const { return plan_.weights_at(point); }
  /// The means are over the time since `average_from`.
  double temperature(const Weights& weights, bool of_means) const;
  /// Nothing where the surface is not coupled to them.
  std::optional<double> surface_temperature(const Hit& hit, bool of_means) const;
  /// Of a case with radiation, from its means.
  RadiantScene radiant_scene() const;

  void save(StateValues& values) const;
  void restore(const StateValues& values);

 private:
  void update_surface(double time);
  std::vector<double> find_change(double duration, const std::vector<FilmLoad>& loads,
                                  std::span<const double> brought);
  void add_to_means(double from, double to);
  double irradiance_at(double time) const;

  const Setup& setup_;
  const VoxelLevels& levels_;
  const ThermalPlan& plan_;
  NetworkSolver solver_;
  /// From nodes to elements, and back.
  SparseRows<> to_elements_, to_nodes_;
  /// For each body.
  std::vector<SparseRows<>> places_;
  std::vector<double> panel_areas_;
  std::optional<Enclosure> enclosure_;

  // All that follows is state, but for the readings.
  double time_ = 0, stored_ = 0, irradiance_ = 0;
  /// By node, and by element.
  std::vector<double> temperatures_, surface_;
  /// By panel, and by element.
  mutable std::vector<double> radiosities_, radiation_;
  mutable bool has_radiated_ = false;
  /// By name: joules, and the last step's watts.
  std::map<std::string, std::array<double, 2>> supplied_;
  double averaged_time_ = 0, mean_irradiance_ = 0;
  std::vector<double> mean_temperatures_, mean_radiosities_;
  mutable std::vector<Reading> readings_;
};

}  // namespace lbm
