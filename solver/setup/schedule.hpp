#pragma once

#include <optional>
#include <vector>

#include "solver/base/state_values.hpp"
#include "solver/setup/setup.hpp"

namespace lbm {

/// Steps of one length, from `step` up to the next leg.
struct Leg {
  Index step = 0;
  /// The time at its start and the length of its steps, both over the longest step.
  double start = 0, stretch = 1;
};

/// A run's time, in steps of the coarsest level. Of the future it assumes that the step stays as it is.
struct Schedule {
  /// Legs begin at multiples of this, when the scalars have caught up with the flow.
  static constexpr int steps_per_turn = 3;

  /// The longest, in seconds.
  double time_step;
  Index steps = 0;
  /// Over how many of the longest steps inlets and walls come up to speed.
  double ramp_steps = 0;
  /// The first step at or after `average_from`.
  std::optional<Index> averages_after;
  /// Scalars move once in so many of their level's own steps.
  int transport_steps = 1;
  /// Between two samples of the means. Odd, so that ripples that change sign at each step cancel.
  Index steps_per_sample = 11;
  std::vector<Leg> legs{{}};
  /// The step up to which a run that starts from rest takes shorter steps.
  Index start_up_steps = 0;
  /// For how many of the longest steps the sound of a short ramp lasts.
  double echo_steps = 0;

  double stretch() const { return legs.back().stretch; }
  double present_step() const { return stretch() * time_step; }
  /// In the longest steps, and in seconds.
  double elapsed_at(Index step) const;
  double time_at(Index step) const { return elapsed_at(step) * time_step; }
  double mean_step_by(Index step) const;
  /// The first step at or after a time, which forgives the rounding of numbers that users type.
  Index step_at(double time) const;
  Index last_step(const Timing& timing) const {
    return timing.steps.value_or(step_at(timing.end.value_or(0)));
  }
  Index ramp_end() const { return step_at(ramp_steps * time_step); }

  void begin_leg(Index step, double stretch, const Timing& timing);
  /// Sets `steps` and `averages_after`.
  void follow_legs(const Timing& timing);
  /// If the flow keeps to its band after the start-up.
  Schedule expected(const Timing& timing) const;

  /// Means are kept of each step after `averages_after` that is a multiple of `steps_per_sample`. Each weighs
  /// as much as its stretch.
  Index samples_by(Index step) const;
  double sample_weight_by(Index step) const;
  Index next_sample_after(Index step) const;

  /// The legs and the start-up. Values that have none are of one leg.
  void save(StateValues& values) const;
  void restore(const StateValues& values);
};

}  // namespace lbm
