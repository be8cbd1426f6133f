#include "solver/stepping/step_control.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace lbm {
namespace {

constexpr const char* control_key = "control of the step";

/// The fastest cell's aim, in cells per step. A pressure counts as the speed that it would drive.
constexpr double peak_aim = 0.15;
/// A peak that stands out from the bulk by more than the first of these is local, and hardly changes the
/// whole. It may be faster, by up to the second, which still leaves it stable.
constexpr double usual_peak_over_bulk = 1.5;
constexpr double most_leeway = 1.5;
/// In a crevice under a sliding wall the pressure is the lattice's own, and a shorter step only raises it. So
/// with such walls, boundary cells are merely kept from blowing up.
constexpr double boundary_density_aim = 0.225;
/// Air that is squeezed as a whole is slower as a whole.
constexpr double mean_density_aim = 0.008;
/// Over what is wanted: the step that is too long, and the longest that it may grow to.
constexpr double too_long = 4.0 / 3;
constexpr double long_enough = 1.2;
/// Smaller gains are not worth a change.
constexpr double least_gain = 1.25;
constexpr double real_sound_speed = 343;

/// Stretches come in eighths of an octave, so that rounding in the flow seldom changes one.
double on_ladder(double stretch) { return std::exp2(std::round(8 * std::log2(stretch)) / 8); }

double patience(const Domain& domain) { return std::max(300.0, std::ceil(2 * settling_steps(domain))); }

}  // namespace

StepControl::StepControl(const Plan& plan)
    : plan_(plan),
      next_review_(plan.setup().has_free_step() ? 0 : 0x1p62),
      calm_until_(static_cast<double>(plan.schedule().start_up_steps)) {}

/// The flow changes fastest after the start, and after what has changed the step.
Index StepControl::steps_between_reviews(Index age) const {
  const Index most_turns = std::max(1, 32 >> (plan_.setup().level_count() - 1));
  return Schedule::steps_per_turn * std::min(most_turns, 2 + age / 32);
}

Scale StepControl::wanted_stretch(Index step, Index coming, const LatticePeaks& peaks) const {
  const Schedule& schedule = plan_.schedule();
  const Units& units = plan_.units();
  Scale wanted{Bounds::far, ""};
  const auto limit = [&](double ratio, const std::string& cause) {
    if (ratio * schedule.stretch() < wanted.value) wanted = {ratio * schedule.stretch(), cause};
  };
  const auto pressure = [&](double density) { return density * units.pressure_per_density(); };
  // Scalars take three steps at once, and could not keep up.
  const bool has_leeway = plan_.setup().scalars.empty() && peaks.bulk_speed > 0;
  const double aim =
      peak_aim * (has_leeway
                      ? std::clamp(peaks.speed / (usual_peak_over_bulk * peaks.bulk_speed), 1.0, most_leeway)
                      : 1);
  limit(aim / peaks.speed, fmt::format("{:.3g} m/s in the air", peaks.speed * units.speed()));
  // The pressure that sets the air in motion passes.
  const bool starts_up = step < schedule.start_up_steps;
  const bool has_sliding_walls = std::ranges::any_of(
      plan_.setup().boundaries,
      [](const BoundaryCondition& boundary) { return role_of(boundary) == Role::moving_wall; });
  const double density = has_sliding_walls ? peaks.open_density : peaks.density;
  limit(aim / std::sqrt(density / (starts_up ? 3 : 1.5)),
        fmt::format("{:.3g} Pa in the air", pressure(density)));
  limit(std::sqrt(boundary_density_aim / peaks.density),
        fmt::format("{:.3g} Pa at a boundary", pressure(peaks.density)));
  if (!starts_up) {
    limit(std::sqrt(mean_density_aim / peaks.mean_density),
          fmt::format("a mean of {:.3g} Pa in the air", pressure(peaks.mean_density)));
  }
  if (const Drives& drives = plan_.scales().drives; drives.varies()) {
    Magnitudes most;
    for (const Magnitudes& each :
         drives.at(drives.times_of_steps(schedule.time_at(step), units.time, coming)))
      most.raise(each);
    const Scale given = step_for(plan_.setup(), most);
    limit(given.value / units.time, given.cause);
  }
  return wanted;
}

std::optional<Scale> StepControl::review(Index step, const LatticePeaks& peaks) {
  const Schedule& schedule = plan_.schedule();
  const Domain& domain = plan_.setup().domain;
  const double stretch = schedule.stretch();
  const auto now = static_cast<double>(step);
  Index coming = steps_between_reviews(step - schedule.legs.back().step);
  if (now < calm_until_ && step < schedule.start_up_steps)
    coming = std::min(coming, schedule.start_up_steps - step);
  // Far enough for a step that doubles.
  const Scale wanted = wanted_stretch(step, std::max(coming, 2 * steps_between_reviews(0)), peaks);
  if (step >= schedule.start_up_steps) calm_stretch_ = std::min(calm_stretch_, long_enough * wanted.value);

  std::optional<Scale> change;
  if (stretch > too_long * wanted.value) {
    change = wanted;
    if (8 * wanted.value < schedule.legs.front().stretch &&
        wanted.value * schedule.time_step * real_sound_speed < peak_aim * domain.cell_size / 2) {
      throw DivergenceError(
          fmt::format("The flow ran away at time {:.6g} s (step {}), with {}. Check that the air which "
                      "inlets and fans move has "
                      "a way out, of more than a few cells.",
                      schedule.time_at(step), step, wanted.cause));
    }
  } else if (now >= calm_until_ && calm_stretch_ >= std::min(1.0, least_gain * stretch) && stretch < 1) {
    change = {step == schedule.start_up_steps ? calm_stretch_ : std::min(calm_stretch_, 2 * stretch), ""};
  }
  if (change) change->value = on_ladder(change->value);
  if (change || now >= calm_until_) {
    calm_until_ = std::max(now + patience(domain), static_cast<double>(schedule.start_up_steps));
    calm_stretch_ = 1;
  }
  next_review_ = now + static_cast<double>(change ? steps_between_reviews(0) : coming);
  return change;
}

StateMembers<StepControl> StepControl::members() {
  return {{{"next_review", &StepControl::next_review_},
           {"calm_until", &StepControl::calm_until_},
           {"calm_stretch", &StepControl::calm_stretch_}}};
}

void StepControl::save(StateValues& values) const { values[control_key] = members().save(*this); }

void StepControl::restore(Index step, const StateValues& values) {
  if (values.contains(control_key)) members().restore(values.at(control_key), *this);
  next_review_ = std::max(next_review_, static_cast<double>(round_up<Index>(step, Schedule::steps_per_turn)));
}

}  // namespace lbm
