#include "solver/expectations.hpp"

#include <fmt/core.h>

#include "solver/face_cells.hpp"

namespace lbm {
namespace {

bool is_wall(const Face& face) {
  return face.role() == FaceRole::resting_wall || face.role() == FaceRole::moving_wall;
}

/// The width of the plane channel that the walls across an axis form; one wall makes half a channel.
double channel_width(const Setup& setup, const std::vector<Face>& faces, int axis) {
  const int walls = (is_wall(faces[face_of(axis, -1)]) ? 1 : 0) + (is_wall(faces[face_of(axis, 1)]) ? 1 : 0);
  return walls == 0 ? Bounds::far : 2 * setup.domain.size()[axis] / walls;
}

/// The peak speed that a force per unit mass drives along an axis: laminar or turbulent, whichever is slower.
double driven_speed(const Setup& setup, const std::vector<Face>& faces, int axis, double acceleration) {
  double width = Bounds::far;
  double widest = 0;
  for (const int across : {(axis + 1) % 3, (axis + 2) % 3}) {
    width = std::min(width, channel_width(setup, faces, across));
    widest = std::max(widest, setup.domain.size()[across]);
  }
  // Parts hold the air back too, but as little as an array of small bodies may.
  if (!setup.parts.empty()) width = std::min(width, 2 * widest);
  constexpr double peak_per_friction_speed = 25;
  return std::min(acceleration * width * width / (8 * setup.fluid.kinematic_viscosity),
                  peak_per_friction_speed * std::sqrt(acceleration * width / 2));
}

/// Looks at the air cells of a grid of at most 64 cells a side.
void expect_initial_state(const Setup& setup, const Voxels& voxels, Expectations& expected) {
  const Triple<int>& cells = voxels.block.whole.cells;
  std::vector<Vec3> points;
  for (int z = 0; z < cells[2]; z += ceil_div(cells[2], 64)) {
    for (int y = 0; y < cells[1]; y += ceil_div(cells[1], 64)) {
      for (int x = 0; x < cells[0]; x += ceil_div(cells[0], 64)) {
        const Cell cell = Cell{x, y, z} - voxels.block.origin;
        if (voxels.block.own.holds(cell) && voxels.is_air(cell))
          points.push_back(setup.domain.centre({x, y, z}));
      }
    }
  }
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

void expect_acceleration(const Setup& setup, const std::vector<Face>& faces, Expectations& expected) {
  const auto is_outlet = [](const Face& face) { return face.role() == FaceRole::outlet; };
  const bool has_outlet = std::any_of(faces.begin(), faces.end(), is_outlet);
  for (int axis = 0; axis < 3; ++axis) {
    const double acceleration = std::abs(setup.domain.acceleration[axis]);
    if (acceleration == 0) continue;
    const double head = acceleration * setup.domain.size()[axis];
    if (!setup.domain.periodic[axis]) {
      expected.pressure.raise(setup.fluid.density * head, "the acceleration");
      if (has_outlet) expected.speed.raise(std::sqrt(2 * head), "the acceleration");
      continue;
    }
    double speed = driven_speed(setup, faces, axis, acceleration);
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
Index narrowest_section(const Voxels& voxels, const std::vector<Face>& faces, int inlet) {
  const Block& block = voxels.block;
  const int axis = face_axis(inlet);
  // Plane i lies between the layers i and i + 1.
  int begin = 0;
  int end = block.whole.cells[axis] - 1;
  for (const Face& face : faces) {
    if (face.role() != FaceRole::outlet) continue;
    const Bounds& extent = face.summary().extent;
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

void expect_through_flow(const Setup& setup, const Voxels& voxels, const std::vector<Face>& faces,
                         Expectations& expected) {
  const double cell_area = setup.domain.cell_size * setup.domain.cell_size;
  double inflow = 0;
  Index outlet_cells = 0;
  for (const Face& face : faces) {
    if (face.role() == FaceRole::inlet) inflow += face.summary().net_inflow;
    if (face.role() == FaceRole::outlet) outlet_cells += face.summary().open_cells;
  }
  const auto speed_through = [&](double flow, Index cells) {
    return std::abs(flow) / (static_cast<double>(cells) * cell_area);
  };
  if (outlet_cells > 0)
    expected.squeezed_speed.raise(speed_through(inflow, outlet_cells), "the outlets' size");

  for (int index = 0; index < face_count; ++index) {
    if (faces[index].role() != FaceRole::inlet) continue;
    const Face::Summary& inlet = faces[index].summary();
    const int axis = face_axis(index);
    if (const Index section = narrowest_section(voxels, faces, index); section > 0) {
      expected.squeezed_speed.raise(speed_through(inlet.net_inflow, section), "the narrowest cross-section");
    }
    double friction = 0;
    for (const int across : {(axis + 1) % 3, (axis + 2) % 3}) {
      friction += 12 / std::pow(channel_width(setup, faces, across), 2);
    }
    expected.pressure.raise(setup.fluid.density * setup.fluid.kinematic_viscosity * friction *
                                speed_through(inlet.net_inflow, inlet.open_cells) * setup.domain.size()[axis],
                            "friction along the duct");
  }
}

/// Between two static pressures at the ends of a duct, only friction limits the speed.
void expect_pressure_drive(const Setup& setup, const std::vector<Face>& faces, double difference,
                           Expectations& expected) {
  double speed = std::sqrt(2 * difference / setup.fluid.density);
  for (int axis = 0; axis < 3; ++axis) {
    if (faces[face_of(axis, -1)].role() != FaceRole::outlet ||
        faces[face_of(axis, 1)].role() != FaceRole::outlet)
      continue;
    const double driven =
        driven_speed(setup, faces, axis, difference / (setup.fluid.density * setup.domain.size()[axis]));
    if (std::isfinite(driven)) speed = std::max(speed, driven);
  }
  expected.squeezed_speed.raise(speed, "the outlets' pressures");
}

}  // namespace

Expectations expect(const Setup& setup, const Voxels& voxels, const std::vector<Face>& faces) {
  Expectations expected;
  double lowest = Bounds::far;
  double highest = -Bounds::far;
  for (int index = 0; index < face_count; ++index) {
    const BoundaryCondition* boundary = setup.boundary_at(index);
    if (boundary == nullptr) continue;
    const Face::Summary& summary = faces[index].summary();
    expected.speed.raise(summary.largest_speed, "boundary " + boundary->name);
    if (faces[index].role() != FaceRole::outlet) continue;
    lowest = std::min(lowest, summary.lowest_pressure);
    highest = std::max(highest, summary.highest_pressure);
    expected.pressure.raise(std::max(highest, 0.0) - std::min(lowest, 0.0), "boundary " + boundary->name);
  }
  if (highest > lowest) expect_pressure_drive(setup, faces, highest - lowest, expected);
  expected.pressure_is_offset = highest == lowest && highest != 0;
  expect_initial_state(setup, voxels, expected);
  expect_acceleration(setup, faces, expected);
  expect_through_flow(setup, voxels, faces, expected);
  return expected;
}

}  // namespace lbm
