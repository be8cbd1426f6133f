#include "driver/run/controllers.hpp"

#include <algorithm>

namespace lbm {
namespace {

constexpr const char* reading_key = "last reading of the sensors";

/// `state` is the last output.
double respond(const Thermostat& thermostat, double reading, double /*duration*/, double& state) {
  if (thermostat.on.is_passed_by(reading)) state = 1;
  if (thermostat.off.is_passed_by(reading)) state = 0;
  return state;
}

/// `state` is the integral term, which rests while it would only drive the output further past its end.
double respond(const PiControl& control, double reading, double duration, double& state) {
  const double proportional = control.gain * (reading - control.target);
  const double integral = state + proportional * duration / control.integral_time;
  state = std::clamp(integral, std::min(state, -proportional), std::max(state, 1 - proportional));
  return std::clamp(proportional + state, 0.0, 1.0);
}

}  // namespace

void read_sensors(Simulation& simulation, const std::vector<Controller>& controllers, const Row& row) {
  StateValues& kept = simulation.kept_values();
  const double now = simulation.time();
  const std::optional<double> last = find_number(kept, reading_key, "time");
  if (last >= now) return;
  kept[reading_key] = {{"time", {now}}};

  ControlOutputs& outputs = *simulation.setup().control_outputs;
  std::vector<double> values;
  for (const std::string& name : outputs.names()) {
    const Controller& controller = *std::ranges::find(controllers, name, &Controller::name);
    const std::string key = "control " + name;
    double state = find_number(kept, key, "state").value_or(0);
    double value = find_number(kept, key, "output").value_or(0);
    // While its column is empty, a control holds its output.
    if (const std::optional<double> reading = value_in(row, controller.sensor)) {
      value =
          std::visit([&](const auto& law) { return respond(law, *reading, now - last.value_or(now), state); },
                     controller.law);
    }
    kept[key] = {{"state", {state}}, {"output", {value}}};
    values.push_back(value);
  }
  static_assert(ControlOutputs::lag >= ControlOutputs::steps_per_reading + TimeTableView::window);
  outputs.extend(now, simulation.schedule().time_step, values);
}

const Threshold* passed_threshold(const std::vector<Threshold>& thresholds, const Row& row) {
  const auto passed = std::ranges::find_if(thresholds, [&](const Threshold& each) {
    return each.is_passed_by(value_in(row, each.column).value_or(each.value));
  });
  return passed == thresholds.end() ? nullptr : &*passed;
}

}  // namespace lbm
