#include "solver/setup/control_outputs.hpp"

#include <algorithm>
#include <cmath>

namespace lbm {
namespace {

std::string output_key(const std::string& control) { return "output of control " + control; }

}  // namespace

ControlOutputs::ControlOutputs(std::vector<std::string> names) : names_(std::move(names)) {
  std::ranges::sort(names_);
}

double ControlOutputs::at(int control, double time) const {
  if (tracks_.empty())
    return time > 0 && std::sin(1e6 * (std::log(time) + 1) * std::sqrt(control + 2.5)) > 0 ? 1 : 0;
  const auto& [times, values] = tracks_[control];
  const auto next = std::ranges::upper_bound(times, std::max(time, 0.0)) - times.begin();
  if (next == std::ssize(times)) return values.back();
  return std::lerp(values[next - 1], values[next],
                   (time - times[next - 1]) / (times[next] - times[next - 1]));
}

void ControlOutputs::start() { tracks_.assign(names_.size(), {}); }

void ControlOutputs::Track::add(double time, double value) {
  if (values.size() > 1 && values.back() == value && values[values.size() - 2] == value) {
    times.back() = time;
    return;
  }
  times.push_back(time);
  values.push_back(value);
}

void ControlOutputs::extend(double now, double longest_step, std::span<const double> values) {
  for (std::size_t control = 0; Track & track : tracks_) {
    if (track.times.size() == 1) track.add(now + (lag - steps_per_reading) * longest_step, 0);
    track.add(now + lag * longest_step, values[control++]);
  }
}

void ControlOutputs::save(StateValues& values) const {
  for (std::size_t control = 0; const Track& track : tracks_)
    values[output_key(names_[control++])] = {{"times", track.times}, {"values", track.values}};
}

void ControlOutputs::restore(const StateValues& values) {
  for (std::size_t control = 0; Track & track : tracks_) {
    const StateEntry& entry = values.at(output_key(names_[control++]));
    track = {entry.at("times"), entry.at("values")};
  }
}

}  // namespace lbm
