#include "solver/expectations.hpp"

#include <numeric>
#include <set>

#include "solver/ranks/exact_total.hpp"
#include "solver/sampling.hpp"
#include "solver/scalars/heat_expectations.hpp"
#include "solver/typical_length.hpp"
#include "solver/zones/zone_expectations.hpp"

namespace lbm {
namespace {

/// A drive, and the most that it asks.
struct Driver {
  const Drive& drive;
  Drive::Term most;

  /// Negative unless it lies on one face and nothing else.
  int only_face() const {
    const BoundaryCondition& boundary = drive.boundary();
    return boundary.faces.size() == 1 && boundary.parts.empty() ? boundary.faces.front() : -1;
  }
};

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
double driven_speed(const Setup& setup, int axis, double acceleration, double duct_width = Bounds::far) {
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

void expect_initial_state(const Setup& setup, const Voxels& voxels, Expectations& expected) {
  const std::vector<Vec3> points = some_air_points(setup, voxels);
  double speed = 0;
  for (const Vec3& u : finite_values(setup.initial.velocity, points, "initial.velocity")) {
    speed = std::max(speed, length(u));
  }
  double pressure = 0;
  for (const double p : finite_values(setup.initial.pressure, points, "initial.pressure")) {
    pressure = std::max(pressure, std::abs(p));
  }
  speed = voxels.block.ranks.greatest(speed);
  expected.speed.raise(speed, "the initial velocity");
  expected.pressure.raise(voxels.block.ranks.greatest(pressure), "the initial pressure");
  expected.starts_moving = speed > 0;
}

/// Four times the volume over the parts' area, if the air is inside them.
double hydraulic_diameter(const Setup& setup, const Voxels& voxels) {
  if (!setup.domain.air_at) return Bounds::far;
  const auto is_own_side = [&](const Cut& cut) {
    return moving_axes(cut.direction) == 1 && voxels.block.own.holds(voxels.block.grid.cell_at(cut.offset));
  };
  const Index sides = voxels.block.ranks.sum<Index>(
      std::count_if(voxels.cuts.all().begin(), voxels.cuts.all().end(), is_own_side));
  return 4 * setup.domain.cell_size * static_cast<double>(voxels.air_cells) / static_cast<double>(sides);
}

void expect_acceleration(const Setup& setup, const Voxels& voxels, Expectations& expected) {
  const bool has_outlet =
      std::any_of(setup.boundaries.begin(), setup.boundaries.end(),
                  [](const BoundaryCondition& boundary) { return role_of(boundary) == Role::pressure; });
  for (int axis = 0; axis < 3; ++axis) {
    const double acceleration = std::abs(setup.domain.acceleration[axis]);
    if (acceleration == 0) continue;
    const double head = acceleration * setup.domain.size()[axis];
    if (!setup.domain.periodic[axis]) {
      expected.pressure.raise(setup.fluid.density * head, "the acceleration");
      if (has_outlet) expected.speed.raise(std::sqrt(2 * head), "the acceleration");
      continue;
    }
    double speed = driven_speed(setup, axis, acceleration, hydraulic_diameter(setup, voxels));
    if (!std::isfinite(speed)) {
      // Nothing holds the air back. With a count of steps, their length sets the speed that it reaches.
      constexpr double lattice_speed = 0.05;
      const auto steps = static_cast<double>(setup.time.steps.value_or(1));
      speed = setup.time.end    ? acceleration * *setup.time.end
              : setup.time.step ? acceleration * steps * *setup.time.step
                                : std::sqrt(lattice_speed * acceleration * steps * setup.domain.cell_size);
    }
    expected.speed.raise(speed, "the acceleration");
  }
}

/// The fewest open links through any plane that lies between an inlet and all outlets; 0 if there is none.
Index narrowest_section(const Voxels& voxels, const std::vector<Driver>& drivers, int inlet) {
  const Block& block = voxels.block;
  const int axis = face_axis(inlet);
  // Plane i lies between the layers i and i + 1.
  int begin = 0;
  int end = block.whole.cells[axis] - 1;
  for (const auto& [drive, most] : drivers) {
    if (drive.role() != Role::pressure && (drive.role() != Role::velocity || most.total >= 0)) continue;
    const Bounds& extent = drive.extent();
    if (face_sign(inlet) < 0) end = std::min(end, static_cast<int>(extent.min[axis]));
    if (face_sign(inlet) > 0) begin = std::max(begin, static_cast<int>(extent.max[axis]));
  }
  if (begin >= end || !block.ranks.any(!voxels.cuts.all().empty())) return 0;

  std::vector<Index> open(block.whole.cells[axis]);
  for (Index row = 0; row < block.own.rows().count(); ++row) {
    Cell cell = block.own.rows().start(row);
    for (cell[0] = block.own.begin[0]; cell[0] < block.own.end[0]; ++cell[0]) {
      if (voxels.is_air(cell)) ++open[block.origin[axis] + cell[axis]];
    }
  }
  for (const Cut& cut : voxels.cuts.all()) {
    const Cell cell = block.grid.cell_at(cut.offset);
    if (cut.direction == along(axis, 1) && block.own.holds(cell)) --open[block.origin[axis] + cell[axis]];
  }
  block.ranks.add_up(std::span(open));
  return *std::min_element(open.begin() + begin, open.begin() + end);
}

void expect_through_flow(const Setup& setup, const Voxels& voxels, const std::vector<Driver>& drivers,
                         Expectations& expected) {
  const double cell_area = setup.domain.cell_size * setup.domain.cell_size;
  const auto speed_through = [&](double flow, Index cells) {
    return std::abs(flow) / (static_cast<double>(cells) * cell_area);
  };
  // Sorted, so that the order of the case's keys cannot change their sum.
  std::multiset<double> flows;
  Index outlet_cells = 0;
  for (const auto& [drive, most] : drivers) {
    if (drive.role() == Role::velocity) flows.insert(most.total);
    if (drive.role() == Role::pressure) outlet_cells += drive.open_cells();
  }
  const double inflow = std::accumulate(flows.begin(), flows.end(), 0.0);
  if (outlet_cells > 0)
    expected.squeezed_speed.raise(speed_through(inflow, outlet_cells), "the outlets' size");

  for (const Driver& inlet : drivers) {
    const int face = inlet.only_face();
    if (inlet.drive.role() != Role::velocity || face < 0) continue;
    const int axis = face_axis(face);
    if (const Index section = narrowest_section(voxels, drivers, face); section > 0) {
      expected.squeezed_speed.raise(speed_through(inlet.most.total, section), "the narrowest cross-section");
      const double blocked = 1 - static_cast<double>(section) / static_cast<double>(inlet.drive.open_cells());
      if (!inlet.drive.boundary().within && !setup.domain.air_at)
        expected.blockage = std::max(expected.blockage, blocked);
    }
    if (inlet.drive.boundary().within) continue;
    double friction = 0;
    for (const int across : {(axis + 1) % 3, (axis + 2) % 3})
      friction += 12 / std::pow(channel_width(setup, across), 2);
    expected.pressure.raise(setup.fluid.density * setup.fluid.kinematic_viscosity * friction *
                                speed_through(inlet.most.total, inlet.drive.open_cells()) *
                                setup.domain.size()[axis],
                            "friction along the duct");
  }
}

/// Between two static pressures at the ends of a duct, only friction limits the speed.
void expect_pressure_drive(const Setup& setup, double difference, Expectations& expected) {
  double speed = std::sqrt(2 * difference / setup.fluid.density);
  for (int axis = 0; axis < 3; ++axis) {
    const auto is_outlet = [&](int sign) {
      const BoundaryCondition* boundary = setup.boundary_at(face_of(axis, sign));
      return boundary != nullptr && boundary->type == BoundaryType::outlet && !boundary->flow_rate;
    };
    if (!is_outlet(-1) || !is_outlet(1)) continue;
    const double driven =
        driven_speed(setup, axis, difference / (setup.fluid.density * setup.domain.size()[axis]));
    if (std::isfinite(driven)) speed = std::max(speed, driven);
  }
  expected.squeezed_speed.raise(speed, "the outlets' pressures");
}

}  // namespace

Expectations expect(const Setup& setup, const Forcing& forcing, double horizon) {
  const Voxels& voxels = forcing.voxels;
  Expectations expected;
  std::vector<Driver> drivers;
  double lowest = Bounds::far;
  double highest = -Bounds::far;
  for (const Drive& drive : forcing.drives) {
    const Drive::Term& most = drivers.emplace_back(Driver{drive, extremes(drive, horizon)}).most;
    const BoundaryCondition& boundary = drive.boundary();
    expected.speed.raise(most.largest_speed, "boundary " + boundary.name);
    expected.has_moving_boundary = expected.has_moving_boundary || most.largest_speed > 0;
    if (boundary.type == BoundaryType::inlet && most.total < 0 && !drive.varies_in_time())
      expected.drawing_inlets.push_back(boundary.name);
    const double width = std::sqrt(static_cast<double>(drive.open_cells())) * setup.domain.cell_size;
    if (boundary.turbulence && width < 3 * boundary.turbulence->length)
      expected.narrow_inlets.push_back(boundary.name);
    if (drive.role() != Role::pressure) continue;
    lowest = std::min(lowest, most.lowest_pressure);
    highest = std::max(highest, most.highest_pressure);
    expected.pressure.raise(std::max(highest, 0.0) - std::min(lowest, 0.0), "boundary " + boundary.name);
  }
  if (highest > lowest) expect_pressure_drive(setup, highest - lowest, expected);
  expected.pressure_is_offset = highest == lowest && highest != 0;
  expect_initial_state(setup, voxels, expected);
  expect_acceleration(setup, voxels, expected);
  expect_through_flow(setup, voxels, drivers, expected);
  std::vector<double> flows;
  for (const auto& [drive, most] : drivers) flows.push_back(drive.role() == Role::velocity ? most.total : 0);
  const Totals set_flows = exact_totals(flows, {});
  expect_zones(setup, forcing, (set_flows.gross + std::abs(set_flows.net)) / 2, horizon, expected);
  expect_buoyancy(setup, forcing, horizon, expected);
  expected.length = typical_length(setup, forcing, expected.typical_speed().cause);
  return expected;
}

}  // namespace lbm
