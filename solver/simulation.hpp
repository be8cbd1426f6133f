#pragma once

#include <map>

#include "solver/plan.hpp"

namespace lbm {

struct AirTotals {
  /// The mean of |u|^2 / 2.
  double kinetic_energy;
  double max_speed;
  double mass;
};

/// What passes between the air and some patches.
struct Exchange {
  Vec3 force{};
  /// About the origin.
  Vec3 moment{};
  /// Mass flow over the fluid's density, into the domain.
  double flow_rate = 0;
  /// Over the sides of the cells that they cover, and the area of those.
  double pressure_integral = 0;
  double area = 0;

  Vec3 moment_about(const Vec3& centre) const { return moment - cross(centre, force); }
  double mean_pressure() const { return pressure_integral / area; }
};

/// Along the axis of a fan or a porous medium.
struct ZoneFlow {
  double flow_rate = 0;
  double pressure_change = 0;
};

struct Reading {
  Vec3 velocity{};
  double pressure = 0;
};

/// Small parts of a run's state, which are the same on all ranks.
using StateValues = std::map<std::string, std::vector<double>>;

/// A plan running on the devices of some ranks, in SI units. Making, advancing and measuring it are
/// collective.
class Simulation : public Plan {
 public:
  /// Plans, allocates and sets the initial state. `host_bytes_per_cell` is what the outputs will take.
  Simulation(Setup wanted, Device& device, const Ranks& ranks = {}, double host_bytes_per_cell = 0);

  /// Returns when the steps are done. Throws a DivergenceError, with time and place, if the flow blew up.
  void advance(Index steps);

  Flow& flow() { return *flow_; }
  const Flow& flow() const { return *flow_; }
  /// What those who watch the run leave here is in each checkpoint, and comes back on a resume.
  StateValues& kept_values() { return kept_values_; }
  /// All that it holds on the devices, over all cells of the box.
  double bytes_per_cell() const { return device_bytes_ / cell_count(); }
  Index step() const { return flow_->step(); }
  double time() const { return static_cast<double>(step()) * schedule().time_step; }

  /// Throws like `advance`.
  AirTotals air_totals();
  /// One for each surface, with all its patches, and then one for each boundary.
  std::vector<Exchange> exchanges();
  /// For each surface with smooth walls that the wall model covers: their mean y+ at half a cell.
  std::vector<std::optional<double>> y_plus();
  /// One for each zone.
  std::vector<ZoneFlow> zone_flows() const;
  Reading to_reading(const Sample& sample) const;

 private:
  void check_health();

  StateValues kept_values_;
  double device_bytes_ = 0;
  std::unique_ptr<Flow> flow_;
};

}  // namespace lbm
