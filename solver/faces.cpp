#include "solver/faces.hpp"

#include <map>

#include <fmt/core.h>

#include "kernels/exact_sum.hpp"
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
    Index body = 0;
    double net = 0;
    double gross = 0;
    bool has_outlet = false;
    /// The last inlet's face and the number of its last cell.
    std::array<Index, 2> place{};

    void add(const Account& other) {
      *this = {other.body, net + other.net, gross + other.gross, has_outlet || other.has_outlet,
               std::max(place, other.place)};
    }
  };
  const Block& block = voxels.block;
  std::map<Index, Account> bodies;
  for (int index = 0; index < face_count; ++index) {
    const Face& face = faces[index];
    if (face.role() != FaceRole::inlet && face.role() != FaceRole::outlet) continue;
    for_cells_at_face(block, index, [&](const Cell& cell) {
      if (!voxels.is_open(cell, outward(index))) return;
      const Index body = voxels.filling_at(cell).body;
      if (face.role() == FaceRole::outlet) return bodies[body].add({.body = body, .has_outlet = true});
      const double flow = face.inward_speed(cell) * setup.domain.cell_size * setup.domain.cell_size;
      bodies[body].add(
          {body, flow, std::abs(flow), false, {index, block.whole.box().number(block.to_whole(cell))}});
    });
  }
  std::vector<Account> mine;
  for (const auto& [number, body] : bodies) mine.push_back(body);
  bodies.clear();
  for (const Account& share : block.ranks.gather<Account>(mine)) bodies[share.body].add(share);

  for (const auto& [number, body] : bodies) {
    if (body.has_outlet || std::abs(body.net) <= 1e-6 * body.gross) continue;
    throw SetupError(
        "boundaries." + setup.boundary_at(static_cast<int>(body.place[0]))->name,
        fmt::format("the inlets bring a net {:.4g} m3/s to the air at {}, which has no outlet, so its "
                    "pressure would run away. Add a boundary of `type: outlet`, or open a way to one.",
                    body.net, point_text(setup.domain.centre(block.whole.box().cell(body.place[1])))));
  }
}

}  // namespace

Face::Face(const Setup& setup, const Voxels& voxels, int face)
    : face_(face),
      b_((face_axis(face) + 1) % 3),
      c_((face_axis(face) + 2) % 3),
      layer_(cells_at_face(voxels.block, face)),
      role_(role_of(setup.boundary_at(face), voxels.block.whole.sides[face])) {
  if (role_ == FaceRole::resting_wall || role_ == FaceRole::ghost) return;
  const BoundaryCondition& boundary = *setup.boundary_at(face);
  const std::string key = "boundaries." + boundary.name;
  if (role_ == FaceRole::outlet) {
    pressures_ =
        finite_values(boundary.pressure, points(setup.domain, voxels.block.origin), key + ".pressure");
  } else {
    velocities_ =
        finite_values(boundary.velocity, points(setup.domain, voxels.block.origin), key + ".velocity");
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
  const auto half_cells = [&](int axis) {
    return 2 * Index{cell[axis] - layer_.begin[axis]} + 1 + component(direction, axis);
  };
  return half_cells(c_) * (2 * Index{layer_.size()[b_]} + 1) + half_cells(b_);
}

std::vector<Vec3> Face::points(const Domain& domain, const Cell& origin) const {
  if (layer_.is_empty()) return {};
  const Box layer = layer_.shifted(origin);
  // Rounding must not put a point outside the domain, where a root or a logarithm may fail.
  const auto place = [&](int axis, Index half_cells) {
    constexpr double inset = 1e-9;
    return std::clamp(0.5 * static_cast<double>(half_cells), inset, domain.cells[axis] - inset) - 0.5;
  };
  const int a = face_axis(face_);
  std::vector<Vec3> points;
  Vec3 lattice;
  lattice[a] = place(a, face_sign(face_) > 0 ? 2 * Index{domain.cells[a]} : 0);
  for (Index j = 2 * Index{layer.begin[c_]}; j <= 2 * Index{layer.end[c_]}; ++j) {
    lattice[c_] = place(c_, j);
    for (Index i = 2 * Index{layer.begin[b_]}; i <= 2 * Index{layer.end[b_]}; ++i) {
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
  const bool is_outlet = role_ == FaceRole::outlet;
  Summary mine;
  // Pressures or inward speeds.
  std::vector<double> values;
  for_cells_at_face(voxels.block, face_, [&](const Cell& cell) {
    if (!voxels.is_open(cell, straight)) return;
    ++mine.open_cells;
    mine.extent.take_in(to_vec3(voxels.block.to_whole(cell)));
    const double value = values.emplace_back(is_outlet ? pressure(cell, straight) : inward_speed(cell));
    if (is_outlet) {
      mine.lowest_pressure = std::min(mine.lowest_pressure, value);
      mine.highest_pressure = std::max(mine.highest_pressure, value);
    } else {
      mine.largest_speed = std::max({mine.largest_speed, length(velocity(cell, straight)), std::abs(value)});
    }
  });
  for (const Summary& share : voxels.block.ranks.each(mine)) {
    if (share.open_cells == 0) continue;
    summary_.open_cells += share.open_cells;
    summary_.extent.take_in(share.extent.min);
    summary_.extent.take_in(share.extent.max);
    summary_.largest_speed = std::max(summary_.largest_speed, share.largest_speed);
    summary_.lowest_pressure = std::min(summary_.lowest_pressure, share.lowest_pressure);
    summary_.highest_pressure = std::max(summary_.highest_pressure, share.highest_pressure);
  }

  // In units of the largest, the values fit a sum that has the same bits on any number of ranks.
  const double unit =
      is_outlet ? std::max(-summary_.lowest_pressure, summary_.highest_pressure) : summary_.largest_speed;
  if (unit <= 0) return;
  ExactSum sum;
  for (const double value : values) sum.add(value / unit);
  const double total = voxels.block.ranks.sum(sum).value();
  if (is_outlet) {
    summary_.mean_pressure = total / static_cast<double>(summary_.open_cells) * unit;
  } else {
    summary_.net_inflow = total * unit * cell_size * cell_size;
  }
}

std::vector<Face> make_faces(const Setup& setup, const Voxels& voxels) {
  std::vector<Face> faces;
  for (int face = 0; face < face_count; ++face) faces.emplace_back(setup, voxels, face);
  check_ways_out(setup, voxels, faces);
  return faces;
}

}  // namespace lbm
