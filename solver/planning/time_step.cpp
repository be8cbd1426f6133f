#include "solver/planning/time_step.hpp"

#include <fmt/format.h>

#include "kernels/scalars/face_rules.hpp"
#include "solver/base/text.hpp"
#include "solver/geometry/swept_body.hpp"
#include "solver/planning/flow_diagnostics.hpp"
#include "solver/setup/particles.hpp"

namespace lbm {
namespace {

/// A size in lattice units: what an automatic step aims for, and above what a forced one is warned of or
/// refused.
struct Bands {
  double aim, doubtful, hopeless;
};

/// Errors from compressibility grow with the square of the speed; the lattice's speed of sound is 0.577.
constexpr Bands speed_bands{0.1, 0.15, 0.4};
constexpr Bands density_bands{0.02, 0.06, 0.5};
/// In radians of a period for each of sound's crossings. The air that is stored goes with half its square.
constexpr Bands pulsation_bands{0.18, Bounds::far, Bounds::far};
/// Above this the wall's apparent position starts to depend on the viscosity.
constexpr Bands viscosity_bands{0.1, 0.5, Bounds::far};

/// Scalars diffuse explicitly.
constexpr Bands diffusivity_bands{0.1, 0.125, largest_conductance};

/// What a source brings in a step of the transport decays only from the next one on.
constexpr Bands decay_bands{0.005, 0.02, Bounds::far};
/// In seconds, which real sensors take too.
constexpr Bands lag_bands{5, 10, Bounds::far};

/// A quantity whose lattice value is `rate` times the step to the given power.
struct Limit {
  double rate;
  int power;
  Bands bands;
  std::string reason;
  std::string measure;

  double step_for(double lattice_value) const { return std::pow(lattice_value / rate, 1.0 / power); }
  double aimed_step() const { return step_for(bands.aim); }
  double value_at(double step) const { return rate * std::pow(step, power); }
};

/// Diffusivities in lattice units double with each level, so the finest binds.
double diffusion_area(const Setup& setup) {
  return std::ldexp(setup.domain.cell_size * setup.domain.cell_size, 1 - setup.level_count());
}

std::vector<Limit> limits_of(const Setup& setup, const Magnitudes& scales) {
  const double dx = setup.domain.cell_size;
  const auto speed = [&](const Scale& e) {
    return Limit{e.value / dx, 1, speed_bands, fmt::format("{:.4g} m/s from {}", e.value, e.cause),
                 "cells per step"};
  };
  std::vector<Limit> limits{
      speed(scales.speed),
      speed(scales.throat_velocity),
      {scales.pulsation.value / (sound_speed * dx), 1, pulsation_bands,
       "the swing of " + scales.pulsation.cause, "radians on while sound crosses the air"},
      {3 * scales.pressure.value / (setup.fluid.density * dx * dx), 2, density_bands,
       fmt::format("{:.4g} Pa from {}", scales.pressure.value, scales.pressure.cause), "of the density"},
      {setup.fluid.kinematic_viscosity / diffusion_area(setup), 1, viscosity_bands,
       fmt::format("the viscosity of {:.4g} m2/s", setup.fluid.kinematic_viscosity), "in lattice units"},
  };
  if (setup.control_outputs) limits.push_back({ControlOutputs::lag, 1, lag_bands, "the controls' lag", "s"});
  for (const Scalar& scalar : setup.scalars) {
    limits.push_back(
        {scalar.decay_rate, 1, decay_bands, "the decay of " + scalar.name, "of it in each step"});
    limits.push_back(speed({length(settling_velocity(setup, scalar)), "the settling of " + scalar.name}));
    limits.push_back({scalar.diffusivity / diffusion_area(setup), 1, diffusivity_bands,
                      fmt::format("the diffusivity of {}, {:.4g} m2/s,", scalar.name, scalar.diffusivity),
                      "in lattice units"});
  }
  std::erase_if(limits, [](const Limit& limit) { return limit.rate == 0; });
  std::ranges::stable_sort(limits, {}, &Limit::aimed_step);
  return limits;
}

double choose_step(const Setup& setup, const FlowScales& scales, Diagnostics& diagnostics) {
  if (const auto& kept = setup.time.kept) {
    diagnostics.notes.push_back(
        fmt::format("Time step: {:.6g} s, as before the checkpoint", kept->time_step));
    return kept->time_step;
  }
  // Rare peaks get shorter steps when they come.
  constexpr double most_gain = 8;
  const std::vector<Limit> limits = limits_of(setup, scales);
  const Limit usual = limits_of(setup, scales.usual).front();
  const bool is_usual = setup.has_free_step() && usual.aimed_step() < most_gain * limits.front().aimed_step();
  const Limit& tightest = is_usual ? usual : limits.front();
  const double automatic = tightest.aimed_step() * (is_usual || !setup.has_free_step() ? 1 : most_gain);
  if (setup.initial.pressure && setup.initial.pressure->is_constant() &&
      limits.front().reason.ends_with("`initial.pressure`")) {
    diagnostics.warnings.push_back(
        fmt::format("The {} shorten the time step: the air starts that far from the outlets' pressure. "
                    "Remove the key to start at theirs.",
                    limits.front().reason));
  }
  const auto effect = [](const Limit& limit, double step) {
    return fmt::format("{} is {:.3g} {}", limit.reason, limit.value_at(step), limit.measure);
  };
  if (setup.has_free_step()) {
    diagnostics.notes.push_back(
        fmt::format("Time step: {:.6g} s, so that {}; less while the flow asks for that", automatic,
                    effect(usual, automatic)));
    return automatic;
  }
  const double per_speed = sound_speed * setup.domain.cell_size;
  const double step = setup.time.step.value_or(per_speed / setup.fluid.sound_speed.value_or(1));
  const std::string remedy =
      setup.time.step
          ? fmt::format("Use `step: auto`, or a step of {:.2g} s.", two_digits_down(automatic))
          : fmt::format("Remove `sound_speed`, or raise it to {:.3g} m/s.", per_speed / automatic);
  for (const Limit& limit : limits) {
    if (limit.value_at(step) > limit.bands.hopeless) {
      throw SetupError(setup.time.step ? "time.step" : "fluid.sound_speed",
                       fmt::format("at this step {}, and no flow above {} is stable. {}", effect(limit, step),
                                   limit.bands.hopeless, remedy));
    }
    if (limit.value_at(step) > limit.bands.doubtful) {
      diagnostics.warnings.push_back(
          fmt::format("The time step is too long to be accurate: {}. {}", effect(limit, step), remedy));
    }
  }
  diagnostics.notes.push_back(fmt::format("Time step: {:.6g} s as given; {}", step, effect(tightest, step)));
  return step;
}

/// Three, unless the air would then move or diffuse too far. It is odd, so that ripples of the flow that
/// change sign at each step cancel.
int choose_transport_steps(const Setup& setup, const FlowScales& scales, double step) {
  if (setup.time.kept && setup.time.kept->transport_steps > 0) return setup.time.kept->transport_steps;
  constexpr int usual = Schedule::steps_per_turn;
  const double dx = setup.domain.cell_size;
  bool is_slow = setup.has_free_step() || scales.fastest() * step / dx <= 0.1001;
  for (const Scalar& scalar : setup.scalars)
    is_slow = is_slow && length(settling_velocity(setup, scalar)) * step / dx <= 0.1001 &&
              usual * scalar.diffusivity * step / diffusion_area(setup) <= diffusivity_bands.aim;
  return is_slow ? usual : 1;
}

/// Sets the ramp and the first leg. Speeding the air up takes pressure, so a free step is at first shorter.
void plan_start(const Setup& setup, const FlowScales& scales, Schedule& schedule) {
  const Timing& time = setup.time;
  const bool speeds_up = scales.has_moving_boundary && (time.ramp > 0 || !scales.starts_moving);
  // So does stopping a stream that starts at full speed, where it strikes a part.
  const bool starts_up = speeds_up || (scales.has_moving_boundary && !setup.parts.empty());
  const auto stretch_for_speeds_times = [&](double factor) {
    if (!starts_up || !setup.has_free_step() || time.kept) return 1.0;
    Magnitudes faster = scales;
    faster.speed.value *= factor;
    faster.throat_velocity.value *= factor;
    return std::min(1.0, step_for(setup, faster).value / schedule.time_step);
  };
  const double settling = settling_steps(setup.domain);
  schedule.ramp_steps = time.kept   ? time.kept->ramp_steps
                        : time.ramp ? *time.ramp / schedule.time_step
                                    : (speeds_up ? stretch_for_speeds_times(2) * settling : 0);
  // The ramp's last sound has left when it has crossed the domain twice.
  if (schedule.ramp_steps <= settling)
    schedule.echo_steps = schedule.ramp_steps + std::min(settling / 2, schedule.ramp_steps * 2 / 3);
  const double stretch = stretch_for_speeds_times(schedule.ramp_steps == 0 ? 2 : 1.5);
  if (stretch < 1) {
    const double steps =
        std::max(settling, std::min(settling, schedule.ramp_steps / stretch) + settling * 3 / 8);
    schedule.start_up_steps = round_up<Index>(static_cast<Index>(std::ceil(steps)), Schedule::steps_per_turn);
  }
  schedule.begin_leg(0, stretch, time);
}

}  // namespace

/// Boundaries that vary in time set the step, and with a count of steps the step sets how long they act.
FlowScales estimate_scales_of_run(const Setup& setup, const Forcing& forcing) {
  const Timing& time = setup.time;
  const auto steps = static_cast<double>(time.steps.value_or(0));
  std::optional<double> step = time.step;
  if (time.kept && step) step = time.kept->time_step;
  if (const auto& sound = setup.fluid.sound_speed) step = sound_speed * setup.domain.cell_size / *sound;
  if (time.end || step) return estimate_scales(setup, forcing, time.end.value_or(steps * step.value_or(0)));
  const auto horizon_for = [&](const FlowScales& scales) { return steps * step_for(setup, scales).value; };
  FlowScales scales = estimate_scales(setup, forcing, 0);
  const auto varies = [](const BoundaryValues& imposed) { return imposed.varies_in_time(); };
  if (!setup.medium_varies() && spinning_groups(setup).empty() &&
      std::none_of(forcing.boundary_values.begin(), forcing.boundary_values.end(), varies))
    return scales;
  for (double horizon = horizon_for(scales);;
       horizon = std::max(horizon / 4, std::sqrt(horizon * horizon_for(scales)))) {
    FlowScales shorter = estimate_scales(setup, forcing, horizon);
    if (horizon_for(shorter) > 1.001 * horizon) return scales;
    scales = std::move(shorter);
    if (horizon_for(scales) >= 0.8 * horizon) return scales;
  }
}

Scale step_for(const Setup& setup, const Magnitudes& magnitudes) {
  const Limit tightest = limits_of(setup, magnitudes).front();
  return {tightest.aimed_step(), tightest.reason};
}

double settling_steps(const Domain& domain) {
  return 4 * *std::max_element(domain.cells.begin(), domain.cells.end()) / sound_speed;
}

Schedule plan_time(const Setup& setup, const FlowScales& scales, Diagnostics& diagnostics) {
  diagnose_flow(setup, scales, diagnostics);
  Schedule schedule{choose_step(setup, scales, diagnostics)};
  schedule.transport_steps = choose_transport_steps(setup, scales, schedule.time_step);
  diagnose_walls(setup, scales, diagnostics);
  // The finer a level, the more of its own steps lie between two samples.
  schedule.steps_per_sample = std::max<Index>(3, schedule.steps_per_sample >> (setup.level_count() - 1) | 1);
  plan_start(setup, scales, schedule);
  const Schedule expected = schedule.expected(setup.time);
  if (expected.steps > most_steps) {
    throw SetupError(
        setup.time.end ? "time.end" : "time.steps",
        fmt::format("that is more than 1e12 steps of {:.3g} s, which no machine would finish. Check "
                    "the units of the time, the speeds and the cell size.",
                    schedule.time_step));
  }

  if (scales.has_moving_boundary && schedule.ramp_steps > 0) {
    const double ramp = schedule.ramp_steps * schedule.time_step;
    diagnostics.notes.push_back(
        fmt::format("Ramp: inlets, fans and walls reach full speed at {:.4g} s", ramp));
    if (schedule.ramp_steps > expected.elapsed_at(expected.steps)) {
      diagnostics.warnings.push_back(fmt::format(
          "The run ends before the ramp does, at {:.4g} s. Run for longer, or shorten `time.ramp`.", ramp));
    }
  }
  if (setup.control_outputs)
    diagnostics.notes.push_back(
        fmt::format("Controls: act within {:.2g} s", ControlOutputs::lag * schedule.time_step));
  if (expected.averages_after >= expected.steps) {
    diagnostics.warnings.emplace_back(
        "The run ends before `time.average_from`, so it has no means. Run for longer, or average sooner.");
  }
  return schedule;
}

}  // namespace lbm
