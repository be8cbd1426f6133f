#include "solver/time_step.hpp"

#include <fmt/core.h>

#include "kernels/scalars/face_rules.hpp"
#include "solver/flow_remarks.hpp"
#include "solver/text.hpp"

namespace lbm {
namespace {

/// A size in lattice units: what an automatic step aims for, and above what a forced one is warned of or
/// refused.
struct Bands {
  double aim, doubtful, hopeless;
};

/// Errors from compressibility grow with the square of the speed; the lattice's speed of sound is 0.577.
constexpr Bands speed_bands{0.05, 0.15, 0.4};
/// A squeezed speed is already a peak, so it needs less headroom than the speed of a free stream.
constexpr Bands squeezed_speed_bands{0.075, 0.15, 0.4};
constexpr Bands density_bands{0.02, 0.06, 0.5};
/// Above this the wall's apparent position starts to depend on the viscosity.
constexpr Bands viscosity_bands{0.1, 0.5, Bounds::far};

/// Scalars diffuse explicitly.
constexpr Bands diffusivity_bands{0.1, 0.125, largest_conductance};

/// A quantity whose lattice value is `rate` times the step to the given power.
struct Limit {
  double rate;
  int power;
  Bands bands;
  std::string reason;
  std::string measure;

  double step_for(double lattice_value) const { return std::pow(lattice_value / rate, 1.0 / power); }
  double value_at(double step) const { return rate * std::pow(step, power); }
};

std::vector<Limit> limits_of(const Setup& setup, const Expectations& expected) {
  const double dx = setup.domain.cell_size;
  const auto speed = [&](const Expected& e, const Bands& bands) {
    return Limit{e.value / dx, 1, bands, fmt::format("{:.4g} m/s from {}", e.value, e.cause),
                 "cells per step"};
  };
  std::vector<Limit> limits{
      speed(expected.speed, speed_bands),
      speed(expected.squeezed_speed, squeezed_speed_bands),
      {3 * expected.pressure.value / (setup.fluid.density * dx * dx), 2, density_bands,
       fmt::format("{:.4g} Pa from {}", expected.pressure.value, expected.pressure.cause), "of the density"},
      {setup.fluid.kinematic_viscosity / (dx * dx), 1, viscosity_bands,
       fmt::format("the viscosity of {:.4g} m2/s", setup.fluid.kinematic_viscosity), "in lattice units"},
  };
  for (const Scalar& scalar : setup.scalars) {
    limits.push_back({scalar.diffusivity / (dx * dx), 1, diffusivity_bands,
                      fmt::format("the diffusivity of {}, {:.4g} m2/s,", scalar.name, scalar.diffusivity),
                      "in lattice units"});
  }
  std::erase_if(limits, [](const Limit& limit) { return limit.rate == 0; });
  std::stable_sort(limits.begin(), limits.end(), [](const Limit& a, const Limit& b) {
    return a.step_for(a.bands.aim) < b.step_for(b.bands.aim);
  });
  return limits;
}

double choose_step(const Setup& setup, const Expectations& expected, Remarks& remarks) {
  if (const auto& kept = setup.time.kept) {
    remarks.notes.push_back(fmt::format("Time step: {:.6g} s, as before the checkpoint", kept->time_step));
    return kept->time_step;
  }
  const std::vector<Limit> limits = limits_of(setup, expected);
  const Limit& tightest = limits.front();
  const double automatic = tightest.step_for(tightest.bands.aim);
  if (expected.pressure_is_offset && tightest.power == 2 && expected.pressure.cause.starts_with("boundary")) {
    remarks.warnings.push_back(fmt::format(
        "The {} shorten the time step and do not change the flow. Pressure is relative to ambient: use 0.",
        tightest.reason));
  }
  const auto effect = [](const Limit& limit, double step) {
    return fmt::format("{} is {:.3g} {}", limit.reason, limit.value_at(step), limit.measure);
  };
  if (!setup.time.step) {
    remarks.notes.push_back(
        fmt::format("Time step: {:.6g} s, so that {}", automatic, effect(tightest, automatic)));
    return automatic;
  }
  const double step = *setup.time.step;
  const std::string remedy =
      fmt::format("Use `step: auto`, or a step of {:.2g} s.", two_digits_down(automatic));
  for (const Limit& limit : limits) {
    if (limit.value_at(step) > limit.bands.hopeless) {
      throw SetupError("time.step", fmt::format("at this step {}, and no flow above {} is stable. {}",
                                                effect(limit, step), limit.bands.hopeless, remedy));
    }
    if (limit.value_at(step) > limit.bands.doubtful) {
      remarks.warnings.push_back(
          fmt::format("The time step is too long to be accurate: {}. {}", effect(limit, step), remedy));
    }
  }
  remarks.notes.push_back(fmt::format("Time step: {:.6g} s as given; {}", step, effect(tightest, step)));
  return step;
}

/// Three, unless the air would then move or diffuse too far. It is odd, so that ripples of the flow that
/// change sign at each step cancel.
int choose_transport_steps(const Setup& setup, const Expectations& expected, double step) {
  if (setup.time.kept && setup.time.kept->transport_steps > 0) return setup.time.kept->transport_steps;
  constexpr int usual = 3;
  const double dx = setup.domain.cell_size;
  bool is_slow = expected.fastest() * step / dx <= 0.1001;
  for (const Scalar& scalar : setup.scalars)
    is_slow = is_slow && usual * scalar.diffusivity * step / (dx * dx) <= diffusivity_bands.aim;
  return is_slow ? usual : 1;
}

}  // namespace

/// Boundaries that vary in time set the step, and with a count of steps the step sets how long they act.
Expectations expect_whole_run(const Setup& setup, const Forcing& forcing) {
  const Timing& time = setup.time;
  const auto steps = static_cast<double>(time.steps.value_or(0));
  const std::optional<double> step = time.kept ? time.kept->time_step : time.step;
  if (time.end || step) return expect(setup, forcing, time.end.value_or(steps * step.value_or(0)));
  const auto horizon_for = [&](const Expectations& expected) {
    const Limit tightest = limits_of(setup, expected).front();
    return steps * tightest.step_for(tightest.bands.aim);
  };
  Expectations expected = expect(setup, forcing, 0);
  const auto varies = [](const Drive& drive) { return drive.varies_in_time(); };
  if (!setup.medium_varies() && std::none_of(forcing.drives.begin(), forcing.drives.end(), varies))
    return expected;
  for (double horizon = horizon_for(expected);;
       horizon = std::max(horizon / 4, std::sqrt(horizon * horizon_for(expected)))) {
    Expectations shorter = expect(setup, forcing, horizon);
    if (horizon_for(shorter) > 1.001 * horizon) return expected;
    expected = std::move(shorter);
    if (horizon_for(expected) >= 0.8 * horizon) return expected;
  }
}

Index step_at(double time, double time_step) {
  const double steps = time / time_step;
  constexpr double never = 0x1p62;
  return static_cast<Index>(std::min(never, std::ceil(steps - std::min(1e-3, 1e-9 * steps))));
}

double settling_steps(const Domain& domain) {
  return 4 * *std::max_element(domain.cells.begin(), domain.cells.end()) / sound_speed;
}

Index last_step(const Timing& timing, double time_step) {
  return timing.steps.value_or(step_at(timing.end.value_or(0), time_step));
}

Schedule plan_time(const Setup& setup, const Expectations& expected, Remarks& remarks) {
  remark_on_flow(setup, expected, remarks);
  Schedule schedule{choose_step(setup, expected, remarks), 0, 0};
  schedule.transport_steps = choose_transport_steps(setup, expected, schedule.time_step);
  schedule.has_wall_model = needs_wall_model(setup, expected, remarks);
  schedule.steps = last_step(setup.time, schedule.time_step);
  if (schedule.steps > most_steps) {
    throw SetupError(
        setup.time.end ? "time.end" : "time.steps",
        fmt::format("that is more than 1e12 steps of {:.3g} s, which no machine would finish. Check "
                    "the units of the time, the speeds and the cell size.",
                    schedule.time_step));
  }

  const bool has_motion = expected.has_moving_boundary;
  if (setup.time.kept) {
    schedule.ramp_steps = setup.time.kept->ramp_steps;
  } else if (setup.time.ramp) {
    schedule.ramp_steps = *setup.time.ramp / schedule.time_step;
  } else if (has_motion && !expected.starts_moving) {
    schedule.ramp_steps = settling_steps(setup.domain);
  }
  if (has_motion && schedule.ramp_steps > 0) {
    const double ramp = schedule.ramp_steps * schedule.time_step;
    remarks.notes.push_back(fmt::format("Ramp: inlets, fans and walls reach full speed at {:.4g} s", ramp));
    if (schedule.ramp_steps > static_cast<double>(schedule.steps)) {
      remarks.warnings.push_back(fmt::format(
          "The run ends before the ramp does, at {:.4g} s. Run for longer, or shorten `time.ramp`.", ramp));
    }
  }
  if (const std::optional<double>& from = setup.time.average_from) {
    schedule.averages_after = step_at(*from, schedule.time_step);
    if (*schedule.averages_after >= schedule.steps) {
      remarks.warnings.emplace_back(
          "The run ends before `time.average_from`, so it has no means. Run for longer, or average sooner.");
    }
  }
  return schedule;
}

}  // namespace lbm
