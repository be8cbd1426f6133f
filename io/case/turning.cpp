#include "io/case/turning.hpp"

namespace lbm {
namespace {

void turn(const Frame& frame, Profile& profile) {
  if (!profile.varies_in_space()) return;
  const auto at = [frame, on_map = profile](std::span<const Vec3> points, double time) {
    std::vector<Vec3> places;
    for (const Vec3& point : points) places.push_back(frame.point_to_map(point));
    return on_map.at(places, time);
  };
  profile.frame = frame;
  if (profile.of_space_and_time) profile.of_space_and_time = at;
  if (profile.of_space) profile.of_space = [at](std::span<const Vec3> points) { return at(points, 0); };
}

void turn(const Frame& frame, Triple<Profile>& vector) {
  for (Profile& component : vector) turn(frame, component);
  vector = {weighted_sum(frame.cosine, vector[0], frame.sine, vector[1]),
            weighted_sum(-frame.sine, vector[0], frame.cosine, vector[1]), vector[2]};
  for (Profile& component : vector) component.frame = frame;
}

void turn(const Frame& frame, Profiles& profiles) {
  for (auto& [name, profile] : profiles) turn(frame, profile);
}

void turn(const Frame& frame, std::vector<Vec3>& points) {
  for (Vec3& point : points) point = frame.point_from_map(point);
}

void turn(const Frame& frame, std::optional<Rotation>& rotation) {
  if (rotation)
    rotation = {frame.point_from_map(rotation->centre), frame.vector_from_map(rotation->axis),
                rotation->speed};
}

void turn(const Frame& frame, BoundaryCondition& boundary) {
  turn(frame, boundary.velocity);
  turn(frame, boundary.pressure);
  turn(frame, boundary.carried);
  if (boundary.within) turn(frame, boundary.within->vertices);
  if (boundary.direction) boundary.direction = frame.vector_from_map(*boundary.direction);
  if (boundary.swing) turn(frame, *boundary.swing);
  if (auto& heat = boundary.heat) {
    turn(frame, heat->value);
    if (heat->initial_temperature) turn(frame, *heat->initial_temperature);
  }
  turn(frame, boundary.rotation);
}

/// In the grid's axes. A `velocity` and a `direction` stay on the map, and do not follow the wind.
void warn_if_askew(const BoundaryCondition& inlet, Diagnostics& diagnostics) {
  if (inlet.type != BoundaryType::inlet || inlet.faces != std::vector{face_of(0, -1)}) return;
  const auto& [u, v, w] = inlet.velocity;
  const Vec3 way = inlet.direction.value_or(Vec3{u.constant, v.constant, w.constant});
  if (std::abs(way[1]) <= 0.1 * way[0]) return;
  diagnostics.warnings.push_back(
      "Inlet " + inlet.name +
      " does not blow along the wind: its `velocity` or `direction` stays on the map while "
      "`wind_from` turns the domain. A `profile` or a `flow_rate` alone turns with it.");
}

}  // namespace

void turn_to_grid(const Frame& frame, InitialState& initial) {
  if (!frame.is_turned()) return;
  turn(frame, initial.velocity);
  if (initial.pressure) turn(frame, *initial.pressure);
  turn(frame, initial.scalars);
}

void turn_to_grid(Case& definition) {
  Setup& setup = definition.setup;
  const Frame frame = setup.domain.frame;
  if (!frame.is_turned()) return;
  if (setup.domain.air_at) setup.domain.air_at = frame.point_from_map(*setup.domain.air_at);
  setup.domain.acceleration = frame.vector_from_map(setup.domain.acceleration);
  if (setup.heat) setup.heat->gravity = frame.vector_from_map(setup.heat->gravity);
  if (setup.heat && setup.heat->sun)
    setup.heat->sun->direction = frame.vector_from_map(setup.heat->sun->direction);
  for (Part& part : setup.parts) {
    if (part.conductor && part.conductor->initial_temperature)
      turn(frame, *part.conductor->initial_temperature);
    turn(frame, part.mesh.vertices);
    turn(frame, part.spin);
  }
  for (BoundaryCondition& boundary : setup.boundaries) {
    turn(frame, boundary);
    warn_if_askew(boundary, definition.diagnostics);
  }
  for (Zone& zone : setup.zones) {
    turn(frame, zone.shape.vertices);
    turn(frame, zone.sources);
    if (zone.axis) zone.axis = {frame.point_from_map(zone.axis->from), frame.point_from_map(zone.axis->to)};
  }
  for (Refinement& refinement : setup.refinements) {
    if (refinement.shape) turn(frame, refinement.shape->vertices);
    if (refinement.within) turn(frame, refinement.within->vertices);
  }
  turn_to_grid(frame, setup.initial);
  for (PartReport& report : definition.outputs.parts)
    report.moment_centre = frame.point_from_map(report.moment_centre);
  for (Probe& probe : definition.outputs.probes) {
    turn(frame, probe.points);
    if (probe.shape) turn(frame, probe.shape->vertices);
    if (auto& section = probe.section) {
      turn(frame, section->sheet.vertices);
      section->forward = frame.vector_from_map(section->forward);
    }
  }
}

}  // namespace lbm
