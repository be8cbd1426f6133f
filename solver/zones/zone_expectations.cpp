#include "solver/zones/zone_expectations.hpp"

#include <cmath>

#include "solver/ranks/exact_total.hpp"
#include "solver/sampling.hpp"

namespace lbm {
namespace {

/// The flow at which a curve gives no rise; that of its last point if it never gets there.
double free_delivery(const std::vector<std::array<double, 2>>& curve) {
  for (std::size_t i = 1; i < curve.size(); ++i) {
    const auto [flow, rise] = curve[i];
    const double slope = (rise - curve[i - 1][1]) / (flow - curve[i - 1][0]);
    if (slope < 0 && (rise <= 0 || i + 1 == curve.size())) return flow - rise / slope;
  }
  return curve.back()[0];
}

/// Returns the flow that it forces through a duct, if it does.
double expect_fan(const Setup& setup, const Zone& zone, const Fan& fan, const ZoneCells& cells,
                  double horizon, Expectations& expected) {
  const std::string name = "fan " + zone.name;
  const double area = cells.area * std::pow(setup.domain.cell_size, 2);
  expected.has_moving_boundary = true;
  if (fan.curve.empty()) {
    const double flow = range_of(fan.flow_rate, {}, horizon, {}).farthest_from(0);
    expected.speed.raise(flow / area / std::cos(fan.swirl), name);
    return cells.is_ducted ? flow : 0;
  }
  double highest = 0;
  for (const auto& [flow, rise] : fan.curve) highest = std::max(highest, rise);
  expected.pressure.raise(highest, name);
  // Only in a loop without losses could the air get faster than this.
  const double fastest = 2 * std::sqrt(2 * highest / setup.fluid.density);
  if (fan.curve.back()[0] / area > 10 * fastest) expected.undersized_fans.push_back(zone.name);
  expected.speed.raise(std::min(fastest, std::min(free_delivery(fan.curve), 2 * fan.curve.back()[0]) / area) /
                           std::cos(fan.swirl),
                       name);
  return 0;
}

}  // namespace

void expect_zones(const Setup& setup, const Forcing& forcing, double set_flow, double horizon,
                  Expectations& expected) {
  const double cell_area = std::pow(setup.domain.cell_size, 2);
  double fan_flow = 0;
  for (std::size_t index = 0; index < setup.zones.size(); ++index) {
    const Zone& zone = setup.zones[index];
    if (zone.fan)
      fan_flow =
          std::max(fan_flow, expect_fan(setup, zone, *zone.fan, forcing.zones[index], horizon, expected));
  }
  for (const Drive& drive : forcing.drives) {
    if (drive.role() == Role::pressure)
      expected.squeezed_speed.raise(fan_flow / (static_cast<double>(drive.open_cells()) * cell_area),
                                    "the outlets' size");
  }
  // The whole flow may have to pass each of them in turn.
  std::vector<double> losses;
  for (std::size_t index = 0; index < setup.zones.size(); ++index) {
    const std::optional<Porous>& porous = setup.zones[index].porous;
    const ZoneCells& cells = forcing.zones[index];
    if (!porous || !cells.is_ducted) continue;
    const double speed = std::max(set_flow, fan_flow) / (cells.area * cell_area);
    expected.squeezed_speed.raise(speed, "the size of zone " + setup.zones[index].name);
    losses.push_back(speed * (porous->linear + porous->quadratic * speed) *
                     (porous->is_per_metre ? cells.thickness * setup.domain.cell_size : 1));
  }
  expected.pressure.raise(exact_totals(losses, {}).net, "the porous zones");
}

}  // namespace lbm
