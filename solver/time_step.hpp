#pragma once

#include "solver/expectations.hpp"

namespace lbm {

struct Schedule {
  /// In seconds.
  double time_step;
  Index steps;
  /// Over how many steps inlets and walls come up to speed.
  double ramp_steps;
  /// The first step at or after `average_from`.
  std::optional<Index> averages_after;
  /// Scalars move once in so many steps.
  int transport_steps = 1;
  /// Not where the air is so slow that the grid resolves every wall.
  bool has_wall_model = false;
};

/// Collective.
Expectations expect_whole_run(const Setup& setup, const Forcing& forcing);

/// Chooses what the setup's timing leaves open. Throws a SetupError for a step at which the flow cannot be
/// stable.
Schedule plan_time(const Setup& setup, const Expectations& expected, Remarks& remarks);

/// Sound crosses the domain four times in so many steps, which is slow enough for its lowest tone not to
/// ring.
double settling_steps(const Domain& domain);

/// The first step at or after a time, which forgives the rounding of numbers that users type.
Index step_at(double time, double time_step);
Index last_step(const Timing& timing, double time_step);

}  // namespace lbm
