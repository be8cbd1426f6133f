#include "solver/setup/schedule.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace lbm {
namespace {

constexpr const char* legs_key = "legs of the time step";

}  // namespace

double Schedule::elapsed_at(Index step) const {
  const Leg& leg = *(std::ranges::upper_bound(legs, std::max<Index>(step, 0), {}, &Leg::step) - 1);
  return leg.start + static_cast<double>(step - leg.step) * leg.stretch;
}

double Schedule::mean_step_by(Index step) const {
  return step == 0 ? present_step() : time_step * (elapsed_at(step) / static_cast<double>(step));
}

Index Schedule::step_at(double time) const {
  constexpr double never = 0x1p62;
  double elapsed = std::clamp(time / time_step, 0.0, never);
  elapsed -= std::min(1e-3, 1e-9 * elapsed);
  const Leg& leg = *(std::ranges::upper_bound(legs, elapsed, {}, &Leg::start) - 1);
  return leg.step + static_cast<Index>(std::min(never, std::ceil((elapsed - leg.start) / leg.stretch)));
}

void Schedule::begin_leg(Index step, double stretch, const Timing& timing) {
  const Leg leg{step, elapsed_at(step), stretch};
  if (legs.back().step == step) legs.pop_back();
  legs.push_back(leg);
  follow_legs(timing);
}

void Schedule::follow_legs(const Timing& timing) {
  steps = last_step(timing);
  if (timing.average_from) averages_after = step_at(*timing.average_from);
}

Schedule Schedule::expected(const Timing& timing) const {
  Schedule later = *this;
  if (legs.size() == 1 && start_up_steps > 0 && start_up_steps < steps)
    later.begin_leg(start_up_steps, 1, timing);
  return later;
}

Index Schedule::samples_by(Index step) const {
  return averages_after ? std::max<Index>(0, step / steps_per_sample - *averages_after / steps_per_sample)
                        : 0;
}

double Schedule::sample_weight_by(Index step) const {
  double weight = 0;
  for (std::size_t n = 0; n < legs.size() && legs[n].step < step; ++n) {
    const Index end = n + 1 < legs.size() ? std::min(step, legs[n + 1].step) : step;
    weight += legs[n].stretch * static_cast<double>(samples_by(end) - samples_by(legs[n].step));
  }
  return weight;
}

Index Schedule::next_sample_after(Index step) const {
  return averages_after ? round_up(std::max(step, *averages_after) + 1, steps_per_sample)
                        : std::numeric_limits<Index>::max();
}

void Schedule::save(StateValues& values) const {
  StateEntry entry{{"start_up_steps", {static_cast<double>(start_up_steps)}}};
  for (const auto& [step, start, stretch] : legs) {
    entry["steps"].push_back(static_cast<double>(step));
    entry["starts"].push_back(start);
    entry["stretches"].push_back(stretch);
  }
  values[legs_key] = entry;
}

void Schedule::restore(const StateValues& values) {
  if (!values.contains(legs_key)) return;
  const StateEntry& entry = values.at(legs_key);
  start_up_steps = static_cast<Index>(number_in(entry, "start_up_steps"));
  legs.clear();
  for (const double step : entry.at("steps"))
    legs.push_back({static_cast<Index>(step), entry.at("starts").at(legs.size()),
                    entry.at("stretches").at(legs.size())});
}

}  // namespace lbm
