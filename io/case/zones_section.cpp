#include <cmath>
#include <numbers>

#include <fmt/format.h>

#include "io/case/sections.hpp"

namespace lbm {
namespace {

using Curve = std::vector<std::array<double, 2>>;

Curve read_curve(const Entry& entry) {
  Curve curve;
  if (entry.names_file()) {
    read_table(entry, {"flow_rate", "pressure"}, [&](const TextTable& table) {
      const std::vector<double> pressures = table.numbers("pressure", Dimension::pressure);
      for (const double flow : table.numbers("flow_rate", Dimension::flow_rate)) {
        if (flow < 0)
          throw InputError(
              fmt::format("line {} has a negative flow_rate. Remove it.", table.lines[curve.size()]));
        curve.push_back({flow, pressures[curve.size()]});
      }
    });
  }
  for (const Entry& point : entry.names_file() ? std::vector<Entry>{} : entry.items()) {
    const std::vector<Entry> pair = point.items();
    curve.push_back({pair[0].number(), pair[1].number()});
  }
  std::sort(curve.begin(), curve.end());
  const auto is_level = [](const auto& a, const auto& b) { return a[0] == b[0]; };
  if (std::adjacent_find(curve.begin(), curve.end(), is_level) != curve.end())
    entry.fail("two points have the same first number. Remove one.");
  return curve;
}

Line line_along(const Vec3& direction, const Mesh& shape) {
  const Vec3 centre = shape.bounds().centre();
  return {centre, centre + normalized(direction)};
}

void read_fan(const Entry& entry, const Part& shape, Zone& zone) {
  Fan& fan = zone.fan.emplace();
  if (const Entry duty = entry.alternative(); duty.key() == "curve") {
    fan.curve = read_curve(duty);
    if (fan.curve.size() < 2 || fan.curve.front()[1] <= 0 || fan.curve.back()[1] > fan.curve.front()[1])
      duty.fail(
          "this needs two points or more, each a flow rate and then a rise in pressure, which falls from "
          "above zero.");
    fan.is_static = entry.at("pressure").is("static");
    // The fan laws.
    const double speed = entry.at("speed").number();
    for (auto& [flow, rise] : fan.curve) {
      flow *= speed;
      rise *= speed * speed;
    }
  } else {
    entry.allow_only({"flow_rate", "swirl", "direction"});
    fan.flow_rate = duty.profile();
    if (fan.flow_rate.constant < 0)
      duty.fail("this cannot be negative. To blow the other way, swap `from` and `to`.");
  }
  const Entry swirl = entry.at("swirl");
  fan.swirl = swirl.number();
  if (std::abs(fan.swirl) > 70.001 * std::numbers::pi / 180)
    swirl.fail("this must lie between -70 and 70 deg.");
  const std::optional<Entry> direction = entry.find("direction");
  zone.axis = direction ? line_along(direction->direction(), shape.mesh) : shape.axis;
  if (!zone.axis)
    entry.fail("a fan must know which way to blow. Make its shape a `cylinder`, or add a `direction`.");
}

/// Least squares, with neither coefficient below zero.
Porous fit_losses(const Curve& curve) {
  std::array<double, 5> powers{};
  std::array<double, 3> moments{};
  for (const auto& [speed, loss] : curve) {
    for (int n = 0; n < 5; ++n) powers[n] += std::pow(speed, n);
    for (int n = 0; n < 3; ++n) moments[n] += loss * std::pow(speed, n);
  }
  const double determinant = powers[2] * powers[4] - powers[3] * powers[3];
  const double linear = (moments[1] * powers[4] - moments[2] * powers[3]) / determinant;
  const double quadratic = (moments[2] * powers[2] - moments[1] * powers[3]) / determinant;
  if (determinant < 1e-9 * powers[2] * powers[4] || linear < 0) return {0, moments[2] / powers[4]};
  return quadratic < 1e-12 * linear ? Porous{moments[1] / powers[2], 0} : Porous{linear, quadratic};
}

Porous read_losses(const Entry& entry, const std::string& name, Diagnostics& diagnostics) {
  const Curve curve = read_curve(entry);
  const auto is_gain = [](const auto& point) { return point[1] < 0; };
  if (curve.empty() || curve.back()[0] == 0 || std::any_of(curve.begin(), curve.end(), is_gain))
    entry.fail("this needs a face speed above zero, and pressure drops that are not negative.");
  const Porous porous = fit_losses(curve);
  double miss = 0;
  for (const auto& [speed, loss] : curve)
    miss = std::max(miss, std::abs(speed * (porous.linear + porous.quadratic * speed) - loss));
  (miss > 0.1 * curve.back()[1] ? diagnostics.warnings : diagnostics.notes)
      .push_back(fmt::format(
          "Zone {}: at face speed u it takes {:.4g} u + {:.4g} u^2 Pa, within {:.3f} Pa of its curve", name,
          porous.linear, porous.quadratic, miss));
  return porous;
}

void read_porous(const Entry& entry, const Part& shape, Zone& zone, Case& result) {
  if (const auto axis = entry.find("axis")) {
    zone.is_radial = axis->is("radial");
    zone.axis = zone.is_radial ? shape.axis : line_along(axis->direction(), shape.mesh);
    if (!zone.axis)
      axis->fail("only a `cylinder` has a radial direction. Change the shape, or give a vector.");
  }
  const Fluid& fluid = result.setup.fluid;
  if (const auto open = entry.find("open_area")) {
    entry.allow_only({"open_area", "axis"});
    // Idelchik's diagram 8-1: a thin plate with sharp holes.
    const double shut = 1 - open->number();
    zone.porous = {0, fluid.density / 2 * std::pow((0.707 * std::sqrt(shut) + shut) / (1 - shut), 2)};
    return;
  }
  if (entry.find("curve")) {
    for (const char* coefficient : {"viscous", "inertial"}) entry.one_of({"curve", coefficient});
    zone.porous = read_losses(entry.at("curve"), zone.name, result.diagnostics);
    return;
  }
  if (!entry.find("viscous") && !entry.find("inertial"))
    entry.one_of({"curve", "open_area", "viscous", "inertial"});
  zone.porous = {fluid.density * fluid.kinematic_viscosity * entry.at("viscous").number(),
                 fluid.density / 2 * entry.at("inertial").number(), true};
}

}  // namespace

void read_zones(const Entry& section, Case& result) {
  Setup& setup = result.setup;
  section.for_each_member([&](const Entry& entry) {
    const Part shape = read_shape(entry, setup.domain);
    Zone zone{.name = entry.key(), .shape = shape.mesh, .removes = read_removes(entry, setup)};
    if (const auto sources = entry.find("sources")) zone.sources = read_scalar_profiles(*sources, setup);
    if (const auto power = entry.find("power")) {
      require_heat(*power, setup);
      zone.sources[temperature_name] = power->profile();
    }
    if (entry.find("fan")) read_fan(entry.one_of({"fan", "porous"}), shape, zone);
    if (entry.find("rotor")) read_rotor(entry.one_of({"rotor", "fan", "porous"}), shape, zone);
    if (const auto porous = entry.find("porous")) read_porous(*porous, shape, zone, result);
    if (!zone.fan && !zone.porous && !zone.rotor && zone.sources.empty() && zone.removes.empty())
      entry.fail(
          "this zone does nothing. Give it a `power`, `sources`, `removes`, a `fan`, a `rotor` or `porous`.");
    setup.zones.push_back(std::move(zone));
  });
}

}  // namespace lbm
