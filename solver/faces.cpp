#include "solver/faces.hpp"

#include <map>

#include <fmt/core.h>

#include "solver/face_cells.hpp"
#include "solver/text.hpp"

namespace lbm {
namespace {

bool is_zero(const Triple<Profile>& velocity) {
  return std::all_of(velocity.begin(), velocity.end(),
                     [](const Profile& profile) { return !profile.function && profile.constant == 0; });
}

FaceRole role_of(const BoundaryCondition* boundary, Side side) {
  if (side != Side::closed) return FaceRole::ghost;
  if (boundary == nullptr) return FaceRole::resting_wall;
  if (boundary->type == BoundaryType::inlet) return FaceRole::inlet;
  if (boundary->type == BoundaryType::outlet) return FaceRole::outlet;
  return is_zero(boundary->velocity) ? FaceRole::resting_wall : FaceRole::moving_wall;
}

/// Each connected body of air must have an outlet, or inlets that cancel.
void check_ways_out(const Setup& setup, const Voxels& voxels, const std::vector<Face>& faces) {
  struct Account {
    double net = 0;
    double gross = 0;
    bool has_outlet = false;
    int inlet = 0;
    Cell cell{};
  };
  std::map<Index, Account> bodies;
  for (int index = 0; index < face_count; ++index) {
    const Face& face = faces[index];
    if (face.role() != FaceRole::inlet && face.role() != FaceRole::outlet) continue;
    for_cells_at_face(voxels.grid, index, [&](const Cell& cell) {
      if (!voxels.is_open(cell, outward(index))) return;
      Account& body = bodies[voxels.filling_at(cell).body];
      if (face.role() == FaceRole::outlet) {
        body.has_outlet = true;
      } else {
        const double flow = face.inward_speed(cell) * setup.domain.cell_size * setup.domain.cell_size;
        body = {body.net + flow, body.gross + std::abs(flow), body.has_outlet, index, cell};
      }
    });
  }
  for (const auto& [number, body] : bodies) {
    if (body.has_outlet || std::abs(body.net) <= 1e-6 * body.gross) continue;
    throw SetupError(
        "boundaries." + setup.boundary_at(body.inlet)->name,
        fmt::format("the inlets bring a net {:.4g} m3/s to the air at {}, which has no outlet, so its "
                    "pressure would run away. Add a boundary of `type: outlet`, or open a way to one.",
                    body.net, point_text(setup.domain.centre(body.cell))));
  }
}

}  // namespace

Face::Face(const Setup& setup, const Voxels& voxels, int face)
    : face_(face),
      b_((face_axis(face) + 1) % 3),
      c_((face_axis(face) + 2) % 3),
      points_along_b_(2 * Index{setup.domain.cells[b_]} + 1),
      role_(role_of(setup.boundary_at(face), voxels.grid.sides[face])) {
  if (role_ == FaceRole::resting_wall || role_ == FaceRole::ghost) return;
  const BoundaryCondition& boundary = *setup.boundary_at(face);
  const std::string key = "boundaries." + boundary.name;
  if (role_ == FaceRole::outlet) {
    pressures_ = finite_values(boundary.pressure, points(setup.domain), key + ".pressure");
  } else {
    velocities_ = finite_values(boundary.velocity, points(setup.domain), key + ".velocity");
  }
  summarize(voxels, setup.domain.cell_size);

  if (role_ != FaceRole::moving_wall && summary_.open_cells == 0) {
    throw SetupError(key + ".at",
                     fmt::format("no air reaches {}: the geometry covers that face or seals it off "
                                 "from the rest. Open a way to it, or remove this boundary.",
                                 face_names[face]));
  }
  const auto crosses_face = [&](const Vec3& velocity) {
    return std::abs(velocity[face_axis(face)]) > 1e-6 * summary_.largest_speed;
  };
  if (role_ == FaceRole::moving_wall && summary_.open_cells > 0 &&
      std::any_of(velocities_.begin(), velocities_.end(), crosses_face)) {
    throw SetupError(key + ".velocity",
                     fmt::format("a wall can only slide along {}. Set the {} component to 0, or "
                                 "use `type: inlet` to blow air through the face.",
                                 face_names[face], face_names[face].front()));
  }
}

Index Face::point(const Cell& cell, int direction) const {
  const auto half_cells = [&](int axis) { return 2 * Index{cell[axis]} + 1 + component(direction, axis); };
  return half_cells(c_) * points_along_b_ + half_cells(b_);
}

std::vector<Vec3> Face::points(const Domain& domain) const {
  // Rounding must not put a point outside the domain, where a root or a logarithm may fail.
  const auto place = [&](int axis, Index half_cells) {
    constexpr double inset = 1e-9;
    return std::clamp(0.5 * static_cast<double>(half_cells), inset, domain.cells[axis] - inset) - 0.5;
  };
  const int a = face_axis(face_);
  std::vector<Vec3> points;
  Vec3 lattice;
  lattice[a] = place(a, face_sign(face_) > 0 ? 2 * Index{domain.cells[a]} : 0);
  for (Index j = 0; j <= 2 * Index{domain.cells[c_]}; ++j) {
    lattice[c_] = place(c_, j);
    for (Index i = 0; i < points_along_b_; ++i) {
      lattice[b_] = place(b_, i);
      points.push_back(domain.to_world(lattice));
    }
  }
  return points;
}

double Face::inward_speed(const Cell& cell) const {
  const int axis = face_axis(face_);
  double speed = 0;
  for (int i = 0; i < direction_count; ++i) {
    if (component(i, axis) == face_sign(face_))
      speed -= 6 * weight(i) * face_sign(face_) * velocity(cell, i)[axis];
  }
  return speed;
}

void Face::summarize(const Voxels& voxels, double cell_size) {
  const int straight = outward(face_);
  for_cells_at_face(voxels.grid, face_, [&](const Cell& cell) {
    if (!voxels.is_open(cell, straight)) return;
    ++summary_.open_cells;
    summary_.extent.take_in(to_vec3(cell));
    if (role_ == FaceRole::outlet) {
      const double value = pressure(cell, straight);
      summary_.mean_pressure += (value - summary_.mean_pressure) / static_cast<double>(summary_.open_cells);
      summary_.lowest_pressure = std::min(summary_.lowest_pressure, value);
      summary_.highest_pressure = std::max(summary_.highest_pressure, value);
      return;
    }
    const double speed = inward_speed(cell);
    summary_.largest_speed =
        std::max({summary_.largest_speed, length(velocity(cell, straight)), std::abs(speed)});
    summary_.net_inflow += speed * cell_size * cell_size;
  });
}

std::vector<Face> make_faces(const Setup& setup, const Voxels& voxels) {
  std::vector<Face> faces;
  for (int face = 0; face < face_count; ++face) faces.emplace_back(setup, voxels, face);
  check_ways_out(setup, voxels, faces);
  return faces;
}

}  // namespace lbm
