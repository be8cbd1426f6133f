#pragma once

#include <map>

#include "solver/flow.hpp"
#include "solver/time_step.hpp"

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

/// A setup running on the devices of some ranks, in SI units. Making, advancing and measuring it are
/// collective.
class Simulation {
 public:
  /// Checks, voxelises, allocates and sets the initial state. `host_bytes_per_cell` is what the outputs will
  /// take. The device must outlive the simulation.
  Simulation(Setup setup, Device& device, const Ranks& ranks = {}, double host_bytes_per_cell = 0);
  Simulation(const Simulation&) = delete;
  Simulation& operator=(const Simulation&) = delete;
  ~Simulation() = default;

  /// Returns when the steps are done. Throws a DivergenceError, with time and place, if the flow blew up.
  void advance(Index steps);

  const Setup& setup() const { return setup_; }
  const Remarks& remarks() const { return remarks_; }
  const Voxels& voxels() const { return *voxels_; }
  const Block& block() const { return voxels_->block; }
  const Ranks& ranks() const { return block().ranks; }
  double cell_count() const { return static_cast<double>(block().whole.count()); }
  const Schedule& schedule() const { return schedule_; }
  const Units& units() const { return units_; }
  Device& device() const { return device_; }
  Flow& flow() { return *flow_; }
  const Flow& flow() const { return *flow_; }
  const std::vector<std::string>& outlet_names() const { return outlet_names_; }
  /// Without their points.
  const std::vector<Agent>& agents() const { return agents_; }
  /// What those who watch the run leave here is in each checkpoint, and comes back on a resume.
  StateValues& kept_values() { return kept_values_; }
  Storage storage() const { return storage_; }
  /// All that it holds on the devices, over all cells of the box.
  double bytes_per_cell() const { return static_cast<double>(device_bytes_) / cell_count(); }

  Index step() const { return flow_->step(); }
  double time() const { return static_cast<double>(step()) * schedule_.time_step; }
  double air_volume() const { return static_cast<double>(voxels_->air_cells) * units_.volume(); }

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
  Flow::Lists list_forcing(LinkList links, Forcing forcing);
  void check_health();

  Setup setup_;
  Device& device_;
  Storage storage_{};
  Remarks remarks_;
  std::unique_ptr<Voxels> voxels_;
  Schedule schedule_{};
  Units units_;
  std::vector<std::string> outlet_names_;
  std::vector<Agent> agents_;
  StateValues kept_values_;
  Index device_bytes_ = 0;
  std::unique_ptr<Flow> flow_;
};

}  // namespace lbm
