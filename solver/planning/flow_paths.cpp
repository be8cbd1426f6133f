#include "solver/planning/flow_paths.hpp"

#include <algorithm>

#include "solver/geometry/cut_finder.hpp"
#include "solver/planning/features.hpp"
#include "solver/surfaces/shapes.hpp"

namespace lbm {

namespace {

Bounds bounds_in_domain(const Setup& setup, int part) {
  return setup.parts[part].mesh.bounds().overlap(setup.domain.bounds());
}

bool reaches_through(const Setup& setup, const Bounds& bounds, int axis) {
  return bounds.size()[axis] > setup.domain.size()[axis] - flush_distance * setup.domain.cell_size;
}

/// The size of a body's wake: the mean of its width and height, of which a slender one counts the smaller.
double wake_size(const Setup& setup, const Bounds& body, int axis) {
  std::vector<double> across;
  for (const int other : {(axis + 1) % 3, (axis + 2) % 3}) {
    if (!reaches_through(setup, body, other)) across.push_back(body.size()[other]);
  }
  const auto [least, most] = std::ranges::minmax(across.empty() ? std::vector{0.0} : across);
  return std::max(std::min(std::sqrt(least * most), 2 * least), body.size()[axis] / 4);
}

/// With the normal of its area, towards the air.
std::optional<Vent> vent_at(const Setup& setup, const Geometry& geometry, const BoundaryCondition& boundary) {
  const Bounds region =
      (boundary.within ? boundary.within->bounds().overlap(setup.domain.bounds()) : setup.domain.bounds())
          .grown(flush_distance * setup.domain.cell_size);
  Vent vent{};
  for (const int face : boundary.faces) {
    const Bounds piece = setup.domain.lattice().face(face).overlap(region);
    if (!boundary.within || piece.is_empty()) continue;
    vent.bounds.take_in(piece);
    vent.jet = vent.jet - link_vector(outward(face));
  }
  for (const auto& [part, solid] : boundary.parts) {
    const Mesh& mesh = geometry.surfaces[part].mesh();
    const std::vector<bool> solids = solid.empty()
                                         ? std::vector<bool>{}
                                         : solids_named(mesh, solid, "boundaries." + boundary.name + ".at");
    for (int face = 0; face < std::ssize(mesh.faces); ++face) {
      const Bounds piece = bounds_of(mesh.triangle(face)).overlap(region);
      const Vec3 area = area_vector(mesh.triangle(face));
      if (piece.is_empty() || length(area) == 0 ||
          (!solids.empty() && (mesh.solid_of(face) == Mesh::no_solid || !solids[mesh.solid_of(face)])))
        continue;
      vent.bounds.take_in(piece);
      const Vec3 ahead =
          centroid(mesh.triangle(face)) + flush_distance * setup.domain.cell_size * normalized(area);
      vent.jet =
          vent.jet + (is_in_solid(setup, geometry, ahead) ? -1 : 1) * length(piece.size()) * normalized(area);
    }
  }
  return vent.bounds.is_empty() ? std::nullopt : std::optional(vent);
}

/// The middle one of its three sizes; in a flat case, the greater of the two in its plane.
double width_of(const Setup& setup, const Bounds& bounds) {
  Vec3 size = bounds.size();
  for (int axis = 0; axis < 3; ++axis)
    size[axis] = setup.domain.ratio()[axis] == 1 ? Bounds::far : size[axis];
  std::ranges::sort(size);
  return size[1];
}

}  // namespace

std::optional<int> upwind_face(const Setup& setup) {
  for (int face = 0; face < face_count && !setup.domain.air_at; ++face) {
    const BoundaryCondition* const boundary = setup.boundary_at(face);
    if (boundary != nullptr && boundary->type == BoundaryType::inlet) return face;
  }
  return std::nullopt;
}

bool is_body(const Setup& setup, int part) {
  const std::optional<int> face = upwind_face(setup);
  const Bounds bounds = bounds_in_domain(setup, part);
  return face && !bounds.is_empty() && !reaches_through(setup, bounds, face_axis(*face));
}

std::vector<Refinement> wake_of(const Setup& setup, int part, int level, double extent) {
  // In wake sizes: round the body and its recirculation, the near wake, and the far one.
  constexpr std::array<std::array<double, 2>, 3> beside_and_behind{{{0.1, 1}, {0.35, 3}, {1, 6}}};
  const int upwind = upwind_face(setup).value_or(0);
  const int axis = face_axis(upwind);
  const Bounds body = bounds_in_domain(setup, part);
  const Bounds domain = setup.domain.bounds();
  const double size = wake_size(setup, body, axis);
  std::vector<Refinement> boxes;
  for (const auto& [beside, behind] : beside_and_behind) {
    if (--level < 1 && !boxes.empty()) break;
    Bounds box = body.grown(extent * beside * size);
    (face_sign(upwind) < 0 ? box.max : box.min)[axis] -=
        face_sign(upwind) * extent * (behind - beside) * size;
    // The air between a body and a wall near it is part of its flow.
    for (const int other : {(axis + 1) % 3, (axis + 2) % 3}) {
      if (box.min[other] - domain.min[other] < size / 4) box.min[other] = domain.min[other] - size;
      if (domain.max[other] - box.max[other] < size / 4) box.max[other] = domain.max[other] + size;
    }
    boxes.push_back({"auto", std::max(level, 1), 0, box_mesh(box)});
  }
  return boxes;
}

std::vector<Vent> find_vents(const Setup& setup, const Geometry& geometry) {
  std::vector<Vent> vents;
  for (const BoundaryCondition& boundary : setup.boundaries) {
    std::optional<Vent> vent = passes_air(boundary) ? vent_at(setup, geometry, boundary) : std::nullopt;
    if (!vent) continue;
    const auto& [u, v, w] = boundary.velocity;
    const Vec3 given = boundary.direction.value_or(Vec3{u.constant, v.constant, w.constant});
    vents.push_back({vent->bounds, width_of(setup, vent->bounds),
                     boundary.type != BoundaryType::inlet ? Vec3{}
                     : length(given) > 0                  ? given
                                                          : vent->jet});
  }
  for (const Zone& zone : setup.zones) {
    const Bounds bounds = zone.shape.bounds().overlap(setup.domain.bounds());
    // Blades need three times the cells of a fan.
    if ((zone.fan || zone.rotor) && !bounds.is_empty())
      vents.push_back({bounds, width_of(setup, bounds) / (zone.rotor && zone.rotor->blades > 0 ? 3 : 1),
                       zone.axis && !zone.is_radial ? zone.axis->to - zone.axis->from : Vec3{}});
  }
  std::erase_if(vents, [](const Vent& vent) { return !(vent.width > 0 && std::isfinite(vent.width)); });
  return vents;
}

std::vector<Refinement> surroundings_of(const Setup& setup, const Vent& vent, int level, double extent) {
  const double cell_size = setup.domain.lattice(level).cell_size;
  std::vector<Refinement> all{{"auto", level, 4 * cell_size, box_mesh(vent.bounds.grown(cell_size))}};
  if (length(vent.jet) == 0) return all;
  // A jet keeps its core for some five widths, and grows by a tenth of its way to either side.
  constexpr double spread = 0.1;
  constexpr int pieces = 12;
  for (int piece = 1; piece <= pieces; ++piece) {
    const double way = extent * piece * vent.width;
    const int own = piece <= pieces / 3 ? level : level - 1;
    Bounds box;
    for (const double along : {way - extent * vent.width, way})
      box.take_in(Bounds{vent.bounds.min + along * normalized(vent.jet),
                         vent.bounds.max + along * normalized(vent.jet)});
    if (own > 0) all.push_back({"auto", own, 0, box_mesh(box.grown(spread * way + 2 * cell_size))});
  }
  return all;
}

}  // namespace lbm
