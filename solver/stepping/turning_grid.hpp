#pragma once

#include "solver/stepping/level.hpp"
#include "solver/turning/overset.hpp"

namespace lbm {

class Simulation;

/// Where some turning parts are at one time, in SI units.
struct Attitude {
  Vec3 centre{}, axis{};
  /// The angle from where the case puts them, and its rate.
  double angle = 0, speed = 0;

  Vec3 vector_now(const Vec3& v) const { return turned_about(axis, angle, v); }
  Vec3 point_now(const Vec3& p) const { return centre + vector_now(p - centre); }
  Vec3 point_at_start(const Vec3& p) const { return centre + turned_about(axis, -angle, p - centre); }
};

/// The simulation of the air that turns with some parts, coupled to a level of the resting one.
class TurningGrid {
 public:
  /// Collective. Takes its initial state from `host`, which like the region must outlive it.
  TurningGrid(const TurningRegion& region, Setup setup, const Setup& resting, Level& host, Clock* host_clock);
  TurningGrid(const TurningGrid&) = delete;
  TurningGrid& operator=(const TurningGrid&) = delete;
  ~TurningGrid();

  /// That of its first part.
  const std::string& name() const;
  const std::vector<int>& parts() const { return region_.parts; }
  bool turns(int part) const { return std::ranges::count(region_.parts, part) > 0; }
  /// Its parts and faces are numbered as the resting one's. Its places and vectors are those at the angle
  /// zero, and its velocities relative.
  Simulation& simulation() const { return *simulation_; }
  /// The only one that has air.
  Level& level() const { return level_; }
  Overset& overset() { return overset_; }
  const Overset& overset() const { return overset_; }
  /// The resting case's number of one of its boundaries; negative if that has none.
  int resting_boundary(int boundary) const;
  /// The same where the surfaces are numbered first, and then the boundaries.
  int resting_owner(int number) const;

  Attitude attitude() const;

 private:
  void copy_initial_state(const Setup& resting, const Level& host);

  const TurningRegion& region_;
  std::unique_ptr<Simulation> simulation_;
  Level& level_;
  Overset overset_;
};

/// What the turning parts of a simulation take up at one time.
class TurningCover {
 public:
  explicit TurningCover(const Simulation& simulation);

  bool holds(const Vec3& point) const;

 private:
  std::vector<std::pair<const TurningGrid*, Attitude>> grids_;
};

}  // namespace lbm
