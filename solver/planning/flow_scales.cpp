#include "solver/planning/flow_scales.hpp"

#include <numbers>
#include <numeric>

#include "solver/base/parallel.hpp"
#include "solver/geometry/sampling.hpp"
#include "solver/geometry/swept_body.hpp"
#include "solver/planning/typical_length.hpp"
#include "solver/scalars/rules.hpp"

namespace lbm {
namespace {

Role role_at(const Setup& setup, int face) {
  const BoundaryCondition* boundary = setup.boundary_at(face);
  return boundary == nullptr ? Role::resting_wall : role_of(*boundary);
}

bool is_wall(const Setup& setup, int face) {
  return setup.grid().sides[face] == Side::closed && is_wall(role_at(setup, face));
}

/// The width of the plane channel that the walls across an axis form; one wall makes half a channel.
double channel_width(const Setup& setup, int axis) {
  const int walls = (is_wall(setup, face_of(axis, -1)) ? 1 : 0) + (is_wall(setup, face_of(axis, 1)) ? 1 : 0);
  return walls == 0 ? Bounds::far : 2 * setup.domain.size()[axis] / walls;
}

/// The peak speed that a force per unit mass drives along an axis: laminar or turbulent, whichever is slower.
double driven_speed(const Setup& setup, int axis, double acceleration, double duct_width) {
  double width = Bounds::far;
  double widest = 0;
  for (const int across : {(axis + 1) % 3, (axis + 2) % 3}) {
    width = std::min(width, channel_width(setup, across));
    widest = std::max(widest, setup.domain.size()[across]);
  }
  // Parts hold the air back too, but as little as an array of small bodies may.
  if (!setup.parts.empty()) width = std::min(width, 2 * widest);
  constexpr double peak_per_friction_speed = 25;
  return std::min(acceleration * width * width / (8 * setup.fluid.kinematic_viscosity),
                  peak_per_friction_speed * std::sqrt(acceleration * std::min(width, duct_width) / 2));
}

void estimate_initial_state(const Setup& setup, const Forcing& forcing, FlowScales& scales) {
  const std::vector<Vec3> points = some_air_points(setup, forcing.levels);
  double speed = 0;
  for (const Vec3& u : finite_values(setup.initial.velocity, points, "initial.velocity")) {
    speed = std::max(speed, length(u));
  }
  double pressure = 0;
  for (const double p : finite_values(initial_gauge_pressure(setup.initial, forcing.ambient.pressure), points,
                                      "initial.pressure")) {
    pressure = std::max(pressure, std::abs(p));
  }
  speed = forcing.ranks().greatest(speed);
  scales.speed.raise(speed, "the initial velocity");
  scales.pressure.raise(forcing.ranks().greatest(pressure), "`initial.pressure`");
  scales.starts_moving = speed > 0;
}

/// Four times the volume over the parts' area, if the air is inside them.
double hydraulic_diameter(const Setup& setup, const VoxelLevels& levels) {
  if (!setup.domain.air_at) return Bounds::far;
  double sides = 0;
  for (const Voxels& voxels : levels) {
    const auto is_own_side = [&](const Cut& cut) {
      return moving_axes(cut.direction) == 1 && voxels.is_stepped(cut);
    };
    const auto count = voxels.block.ranks.sum<Index>(std::ranges::count_if(voxels.cuts.all(), is_own_side));
    sides += static_cast<double>(count) * voxels.block.lattice.area_share();
  }
  return 4 * setup.domain.cell_size * air_cells_in(levels) / sides;
}

void estimate_acceleration(const Setup& setup, const VoxelLevels& levels, FlowScales& scales) {
  const bool has_outlet =
      std::any_of(setup.boundaries.begin(), setup.boundaries.end(),
                  [](const BoundaryCondition& boundary) { return role_of(boundary) == Role::pressure; });
  for (int axis = 0; axis < 3; ++axis) {
    const double acceleration = std::abs(setup.domain.acceleration[axis]);
    if (acceleration == 0) continue;
    const double head = acceleration * setup.domain.size()[axis];
    if (!setup.domain.periodic[axis]) {
      scales.pressure.raise(setup.fluid.density * head, "the acceleration");
      if (has_outlet) scales.speed.raise(std::sqrt(2 * head), "the acceleration");
      continue;
    }
    double speed = driven_speed(setup, axis, acceleration, hydraulic_diameter(setup, levels));
    if (!std::isfinite(speed)) {
      // Nothing holds the air back. With a count of steps, their length sets the speed that it reaches.
      constexpr double lattice_speed = 0.1;
      const auto steps = static_cast<double>(setup.time.steps.value_or(1));
      speed = setup.time.end    ? acceleration * *setup.time.end
              : setup.time.step ? acceleration * steps * *setup.time.step
                                : std::sqrt(lattice_speed * acceleration * steps * setup.domain.cell_size);
    }
    scales.speed.raise(speed, "the acceleration");
  }
}

/// The flow at which a curve gives no rise; that of its last point if it never gets there.
double free_delivery(const std::vector<std::array<double, 2>>& curve) {
  for (std::size_t i = 1; i < curve.size(); ++i) {
    const auto [flow, rise] = curve[i];
    const double slope = (rise - curve[i - 1][1]) / (flow - curve[i - 1][0]);
    if (slope < 0 && (rise <= 0 || i + 1 == curve.size())) return flow - rise / slope;
  }
  return curve.back()[0];
}

void estimate_fans(const Setup& setup, const Forcing& forcing, FlowScales& scales) {
  for (std::size_t index = 0; index < setup.zones.size(); ++index) {
    const std::optional<Fan>& fan = setup.zones[index].fan;
    if (!fan || fan->curve.empty()) continue;
    const std::string name = "fan " + setup.zones[index].name;
    const double area = forcing.zones.front()[index].area * setup.domain.lattice().area();
    const double highest = highest_rise(*fan);
    scales.has_moving_boundary = true;
    scales.pressure.raise(highest, name);
    scales.speed.raise(
        std::min(2 * std::sqrt(2 * highest / setup.fluid.density), free_delivery(fan->curve) / area) /
            std::cos(fan->swirl),
        name);
  }
}

/// The speed of a disc's slipstream and of its swirl. Blades are only forces, but at the usual step a quarter
/// of their tips' speed keeps those slower than the lattice's sound.
void estimate_rotors(const Setup& setup, const Forcing& forcing, double horizon, FlowScales& scales) {
  for (const Zone& zone : setup.zones) {
    if (!zone.rotor) continue;
    const Rotor& rotor = *zone.rotor;
    const auto most = [&](const Profile& value) {
      return range_of(value, std::vector{zone.axis->from}, horizon, forcing.ranks()).farthest_from(0);
    };
    scales.has_moving_boundary = true;
    const double area = std::numbers::pi * (rotor.tip * rotor.tip - rotor.root * rotor.root);
    const double force = most(rotor.thrust) + 2 * most(rotor.torque) / rotor.tip;
    scales.speed.raise(std::sqrt(2 * force / (setup.fluid.density * area)), "rotor " + zone.name);
    if (rotor.blades > 0 && rotor.speed)
      scales.speed.raise(most(*rotor.speed) * rotor.tip / 4,
                         "a quarter of the tip speed of rotor " + zone.name);
  }
}

/// Still air crosses the rim of a turning grid faster than the tips of its parts move.
void estimate_spins(const Setup& setup, double horizon, FlowScales& scales) {
  for (const std::vector<int>& parts : spinning_groups(setup)) {
    const int level = turning_level(setup, parts);
    const double radius =
        SweptBody(setup, parts, level).radius() + overset::rim * setup.domain.lattice(level).cell_size;
    const double speed =
        range_of(setup.spin_of(parts.front()).speed, std::vector{Vec3{}}, horizon, {}).farthest_from(0);
    scales.has_moving_boundary = scales.has_moving_boundary || speed > 0;
    scales.speed.raise(speed * radius, "the grid that turns with " + setup.parts[parts.front()].name);
  }
}

/// Takes in the temperatures that solids start at or are held at. Returns the most power that they and the
/// sun bring.
double estimate_solids(const Setup& setup, const Forcing& forcing, double horizon, Range& temperatures) {
  const auto take_in = [&](const Profile& value, std::span<const Vec3> points) {
    const Range range = range_of(value, points, horizon, forcing.ranks());
    if (range.lowest > range.highest) return;
    temperatures.take_in(range.lowest);
    temperatures.take_in(range.highest);
  };
  const auto most = [&](const Profile& value, std::span<const Vec3> points) {
    return range_of(value, points, horizon, forcing.ranks()).farthest_from(0);
  };
  double power = 0;
  for (const auto& [key, supply] : forcing.solids->supplies) {
    if (supply.is_temperature) {
      take_in(supply.value, supply.points);
    } else {
      power += most(supply.value, supply.points) *
               (key.ends_with(".power") ? 1 : std::reduce(supply.factors.begin(), supply.factors.end()));
    }
  }
  for (const auto& [part, grid] : forcing.solids->grids) {
    if (const auto& initial = setup.parts[part].conductor.value().initial_temperature)
      take_in(*initial, std::vector{grid.bounds().centre()});
  }
  const std::optional<Sun>& sun = setup.heat.value().sun;
  double lit_area = 0;
  for (const ScalarCondition& condition : forcing.conditions.front().all) {
    if (condition.boundary < 0) continue;
    const BoundaryCondition& boundary = setup.boundaries[condition.boundary];
    if (boundary.heat && boundary.heat->initial_temperature)
      take_in(*boundary.heat->initial_temperature, condition.points);
    lit_area += boundary.transmittance * condition.area;
    if (leads_outdoors(boundary) && !boundary.within)
      lit_area = std::max(lit_area, std::pow(length(setup.domain.size()), 2) / 3);
  }
  return power + (sun ? lit_area * most(sun->irradiance, std::vector{Vec3{}}) : 0);
}

/// Gravity and the differences in temperature that the case gives, and the plumes of its sources.
void estimate_buoyancy(const Setup& setup, const Forcing& forcing, double horizon, FlowScales& scales) {
  if (!setup.heat || length(setup.heat->buoyancy()) == 0) return;
  const double buoyancy = length(setup.heat->buoyancy());
  double height = 0;
  for (int axis = 0; axis < 3; ++axis)
    height += std::abs(setup.heat->buoyancy()[axis]) / buoyancy * setup.domain.size()[axis];

  const std::vector<ScalarCondition>& conditions = forcing.conditions.front().all;
  Range temperatures = initial_range(setup, forcing.levels, 0);
  // The most that a unit warms or cools the air that it recirculates; and powers in K m3/s.
  double jump = 0;
  double heating = forcing.solids == nullptr
                       ? 0
                       : estimate_solids(setup, forcing, horizon, temperatures) / setup.fluid.heat_capacity();
  double cooling = 0;
  for (int number = 0; number < std::ssize(conditions); ++number) {
    const ScalarRule rule = rule_of(setup, conditions, number, 0);
    if (rule.kind == LatticeScalarRule::Kind::none) continue;
    std::vector<std::vector<Vec3>> points;
    for (const ScalarConditions& on_level : forcing.conditions) points.push_back(on_level.all[number].points);
    const Range range = range_of(rule.value, joined(points), horizon, forcing.ranks());
    if (rule.kind == LatticeScalarRule::Kind::source) {
      heating += rule.factor * std::max(0.0, range.highest);
      cooling += rule.factor * std::max(0.0, -range.lowest);
    } else if (rule.intake >= 0) {
      jump = std::max(jump, range.farthest_from(0));
    } else {
      temperatures.take_in(range.lowest);
      temperatures.take_in(range.highest);
    }
  }
  scales.speed.raise(std::sqrt(buoyancy * (temperatures.size() + jump) * height), "buoyancy");
  scales.speed.raise(4 * std::cbrt(buoyancy * std::max(heating, cooling) / height), "warm or cold plumes");
  scales.pressure.raise(setup.fluid.density * buoyancy *
                            (temperatures.farthest_from(forcing.ambient.temperature) + jump) * height,
                        "the weight of air that is not at the ambient temperature");
}

}  // namespace

double highest_rise(const Fan& fan) {
  return std::ranges::max(fan.curve, {}, [](const auto& point) { return point[1]; })[1];
}

FlowScales estimate_scales(const Setup& setup, const Forcing& forcing, double horizon) {
  FlowScales scales{.drives = Drives(setup, forcing, horizon)};
  scales.has_moving_boundary = scales.drives.most().speed.value > 0;
  estimate_acceleration(setup, forcing.levels, scales);
  estimate_fans(setup, forcing, scales);
  estimate_rotors(setup, forcing, horizon, scales);
  estimate_spins(setup, horizon, scales);
  estimate_buoyancy(setup, forcing, horizon, scales);

  scales.usual = scales.drives.usual();
  scales.usual.raise(scales);
  scales.raise(scales.drives.most());
  // Air that is driven forgets how it began.
  estimate_initial_state(setup, forcing, scales);
  if (!scales.has_moving_boundary) scales.usual.raise(scales);
  scales.length = typical_length(setup, forcing, scales.typical_speed().cause);
  // How fast controls will swing shows only in the run, whose step then follows.
  if (setup.control_outputs) scales.pulsation = scales.usual.pulsation = {};
  return scales;
}

}  // namespace lbm
