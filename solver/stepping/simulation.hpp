#pragma once

#include <map>

#include "solver/stepping/solid_coupling.hpp"
#include "solver/stepping/step_control.hpp"
#include "solver/stepping/stepper.hpp"
#include "solver/stepping/turning_grid.hpp"

namespace lbm {

struct AirTotals {
  /// The mean of |u|^2 / 2.
  double kinetic_energy;
  double max_speed;
  double mass;
};

/// What passes between the air and some patches.
struct SurfaceIntegrals {
  Vec3 force{};
  /// About the origin.
  Vec3 moment{};
  /// Mass flow over the fluid's density, into the domain.
  double flow_rate = 0;
  /// Over the sides of the cells that they cover, and the area of those.
  double pressure_integral = 0;
  double area = 0;
  /// The part of the force that acts along the walls.
  Vec3 friction{};

  Vec3 moment_about(const Vec3& centre) const { return moment - cross(centre, force); }
  double mean_pressure() const { return pressure_integral / area; }
};

/// Along the axis of a fan, a porous medium or a rotor.
struct ZoneFlow {
  double flow_rate = 0;
  double pressure_change = 0;
  /// What a rotor puts on the air, and its speed.
  double thrust = 0, torque = 0, speed = 0;
};

struct Reading {
  Vec3 velocity{};
  double pressure = 0;
};

/// A plan running on the devices of some ranks, in SI units. Making, advancing and measuring it are
/// collective.
class Simulation : public Plan {
 public:
  /// Plans, allocates and sets the initial state. `host` is what the outputs will take.
  Simulation(Setup wanted, Device& device, const Ranks& ranks = {}, const HostLoad& host = {});

  /// Returns when the steps are done. Throws a DivergenceError, with time and place, if the flow blew up.
  void advance(Index steps);

  /// A free step follows the flow if `review_step` is called at that step, before going on. It returns the
  /// change in words, if there is one, and throws like `advance`.
  Index next_review() const { return step_control_.next_review(); }
  std::optional<std::string> review_step();
  /// What those changes have added to the air's mass, as they keep its pressure.
  double rescaled_mass() const;

  /// From coarse to fine.
  const std::deque<Level>& levels() const { return levels_; }
  /// The coarsest, which covers the domain.
  const Level& base_level() const { return levels_.front(); }

  const std::deque<TurningGrid>& turning_grids() const { return turning_grids_; }
  /// Null for a part that rests.
  const TurningGrid* grid_of(int part) const;
  /// Those that have air, with the turning grids'.
  std::vector<const Level*> levels_with_air() const;

  /// Both are null if the case has neither solids nor radiation.
  const SolidCoupling* solid_coupling() const { return solid_coupling_.get(); }
  const Solids* solids() const { return solid_coupling_ ? &solid_coupling_->solids() : nullptr; }

  Storage storage() const { return storage_; }
  const Controls& controls() const { return *controls_; }
  const StepTimer& timer() const { return stepper_->timer(); }

  /// The state, apart from the fields. `restore_schedule` is to come before those, and `restore` after.
  StateValues save() const;
  void restore_schedule(const StateValues& values);
  void restore(Index step, const StateValues& values);
  /// What those who watch the run leave here is in each checkpoint, and comes back on a resume.
  StateValues& kept_values() { return kept_values_; }
  /// All that it holds on the devices, over `cell_count`.
  double bytes_per_cell() const { return device_bytes_ / cell_count(); }
  Index step() const { return controls_->step(); }
  Index sample_count() const { return controls_->sample_count(); }
  double time() const { return schedule().time_at(step()); }

  /// Throws like `advance`.
  AirTotals air_totals();
  /// One for each surface, with all its patches, and then one for each boundary.
  std::vector<SurfaceIntegrals> surface_integrals() const;
  /// For each surface with smooth walls that the wall model covers: their mean y+ at half a cell.
  std::vector<std::optional<double>> y_plus() const;
  /// With heat: as the integrals are numbered, the mean temperature of what the air touches.
  std::vector<std::optional<double>> surface_temperatures() const;
  /// One for each zone.
  std::vector<ZoneFlow> zone_flows() const;
  Reading to_reading(const Sample& sample) const;

 private:
  friend class TurningGrid;

  void add_turning_grids(std::vector<Setup> setups);
  /// Carries the state over to a schedule with a new leg. `resume_processes` is to follow.
  void change_step(const Schedule& changed);
  /// For each surface, an area and that times its y+.
  std::vector<std::array<double, 2>> y_plus_totals() const;
  /// As the integrals are numbered, an area and that times its temperature.
  std::vector<std::array<double, 2>> surface_temperature_totals() const;
  /// Of this grid alone.
  std::vector<SurfaceIntegrals> own_integrals() const;
  void save_integrals(StateValues& values) const;
  LatticePeaks measure_peaks();
  void check_health();
  /// Gives the levels their units and their air.
  void follow(Schedule schedule);
  void resume_processes();

  Storage storage_;
  StateValues kept_values_;
  StepControl step_control_{*this};
  double device_bytes_ = 0;
  std::unique_ptr<Controls> controls_;
  std::deque<Level> levels_;
  std::deque<Interface> interfaces_;
  std::unique_ptr<Stepper> stepper_;
  std::unique_ptr<SolidCoupling> solid_coupling_;
  std::deque<TurningGrid> turning_grids_;
};

/// Of the run whose values these are; nothing if it kept no means.
std::optional<Index> averages_after(const StateValues& values);
/// Nothing from a release that counted all pressures from zero.
std::optional<double> ambient_pressure(const StateValues& values);

}  // namespace lbm
