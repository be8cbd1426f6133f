#include "solver/setup/setup.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "solver/base/text.hpp"

namespace lbm {
namespace {

std::vector<double> all_finite(std::vector<double> values, const std::string& key,
                               const std::function<std::string(std::size_t)>& place_of) {
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (std::isfinite(values[i])) continue;
    throw SetupError(
        key,
        fmt::format("the formula has no finite value at {}. Guard it there, for instance with max(...) or "
                    "`a < b ? c : d`.",
                    place_of(i)));
  }
  return values;
}

}  // namespace

Cell Domain::ratio(int level) const {
  Cell counts;
  for (int axis = 0; axis < 3; ++axis) counts[axis] = periodic[axis] && cells[axis] == 1 ? 1 : 1 << level;
  return counts;
}

Lattice Domain::lattice(int level) const {
  const Cell counts = ratio(level);
  return {min,
          std::ldexp(cell_size, -level),
          scaled({{}, cells}, counts).end,
          level,
          {(1 << level) / counts[0], (1 << level) / counts[1], (1 << level) / counts[2]}};
}

std::string Domain::place_text(const Vec3& point) const { return point_text(frame.point_to_map(point)); }

std::string Domain::extent_text(const std::vector<Vec3>& points) const {
  Bounds box;
  for (const Vec3& point : points) box.take_in(frame.point_to_map(point));
  return size_text(box.size()) + " from " + point_text(box.min);
}

std::vector<Vec3> wall_velocities(const BoundaryCondition& wall, std::span<const Vec3> points, double time) {
  std::vector<Vec3> velocities(points.size());
  for (int axis = 0; axis < 3; ++axis) {
    const std::vector<double> given =
        (wall.rotation ? wall.rotation->speed : wall.velocity[axis]).at(points, time);
    for (std::size_t i = 0; i < points.size(); ++i)
      velocities[i][axis] =
          given[i] * (wall.rotation ? wall.rotation->velocity_per_speed(points[i])[axis] : 1);
  }
  return velocities;
}

std::vector<bool> solids_named(const Mesh& mesh, const std::string& name, const std::string& key) {
  std::vector<bool> matches;
  for (const std::vector<std::string>& names : mesh.solid_names)
    matches.push_back(std::count(names.begin(), names.end(), name) > 0);
  if (std::count(matches.begin(), matches.end(), true) > 0) return matches;
  const std::vector<std::string> all = mesh.all_solid_names();
  throw SetupError(key, fmt::format("this part has no solid named `{}`. {}", name,
                                    all.empty() ? "It has no named solids at all: use `within`."
                                                : fmt::format("Use one of: {}.", fmt::join(all, ", "))));
}

const Conductor* Setup::conductor_at(int surface) const {
  if (surface < face_count) return nullptr;
  const std::optional<Conductor>& conductor = parts[surface - face_count].conductor;
  return conductor ? &*conductor : nullptr;
}

Profile Setup::initial_value(int scalar) const {
  const auto given = initial.scalars.find(scalars[scalar].name);
  return given == initial.scalars.end() ? Profile{scalars[scalar].ambient} : given->second;
}

bool Setup::medium_varies() const {
  const auto pushes = [](const Zone& zone) { return zone.fan || zone.porous || zone.rotor; };
  return sources || heat || turning_frame || std::any_of(zones.begin(), zones.end(), pushes);
}

std::string Setup::surface_name(int surface) const {
  return surface < face_count ? std::string(face_names[surface]) : parts[surface - face_count].name;
}

const BoundaryCondition* Setup::boundary_at(int face) const {
  for (const BoundaryCondition& boundary : boundaries) {
    if (!boundary.within && std::count(boundary.faces.begin(), boundary.faces.end(), face) > 0)
      return &boundary;
  }
  return nullptr;
}

Vec3 Setup::focus() const {
  const Bounds box = domain.bounds();
  // The largest that leaves room round it, as the ground and the walls of a room do not. Files come first.
  Bounds body = box;
  std::pair<bool, double> largest{};
  for (const Part& part : parts) {
    const Bounds bounds = part.mesh.bounds();
    const Bounds inside = bounds.clamped_to(box);
    const Vec3 size = inside.size();
    const bool fills_plan = size[0] > 0.9 * box.size()[0] && size[1] > 0.9 * box.size()[1];
    const std::pair rank{part.from_file, length(size)};
    if (!bounds.overlaps(box) || fills_plan || rank <= largest) continue;
    largest = rank;
    body = inside;
  }
  return 0.5 * (body.min + body.max);
}

void Setup::keep_levels(std::vector<CellSet> covered) {
  refinements.clear();
  automatic_refinement.reset();
  covered_cells = std::move(covered);
}

int Setup::level_at(const Vec3& point) const {
  const int finest = level_count() - 1;
  if (finest == 0) return 0;
  const Cell cell = domain.lattice(finest).nearest_cell(point);
  int level = 0;
  while (level < finest && covered_cells[level].holds(ancestor_of(cell, finest - level))) ++level;
  return level;
}

Box Setup::finest_window() const {
  if (level_count() < 3) return grid().box();
  const int level = level_count() - 3;
  const Box box = ancestors_of(covered_cells[level].bounds(), level);
  const int room = std::ranges::max(box.size()) / 8;
  return box.grown({room, room, room}).overlap(grid().box());
}

CellSet Setup::region(int level) const {
  return level == 0 ? CellSet(grid().box()) : covered_cells[level - 1].children(domain.ratio());
}

CellSet Setup::uncovered(int level) const {
  if (level + 1 < level_count()) return region(level).without(covered_cells[level]);
  return turning_frame ? turning_frame->cells : region(level);
}

Grid Setup::grid(int level) const {
  Grid grid{.cells = domain.lattice(level).cells};
  for (int face = 0; face < face_count; ++face) {
    const BoundaryCondition* boundary = boundary_at(face);
    if (boundary != nullptr && boundary->type == BoundaryType::slip) grid.sides[face] = Side::mirror;
    if (domain.periodic[face_axis(face)]) grid.sides[face] = Side::periodic;
  }
  return grid;
}

std::vector<double> finite_values(const Profile& profile, std::span<const Vec3> points,
                                  const std::string& key, double time) {
  return all_finite(profile.at(points, time), key, [&](std::size_t i) {
    return point_text(profile.frame.point_to_map(points[i])) +
           (profile.varies_in_time() ? fmt::format(" and t = {:.6g} s", time) : "");
  });
}

std::vector<double> finite_values_in_time(const Profile& profile, std::span<const double> times,
                                          const std::string& key) {
  return all_finite(profile.of_time(times), key,
                    [&](std::size_t i) { return fmt::format("t = {:.6g} s", times[i]); });
}

std::vector<Vec3> finite_values(const Triple<Profile>& profile, std::span<const Vec3> points,
                                const std::string& key) {
  std::vector<Vec3> vectors(points.size());
  for (int axis = 0; axis < 3; ++axis) {
    const std::vector<double> values = finite_values(profile[axis], points, fmt::format("{}.{}", key, axis));
    for (std::size_t i = 0; i < values.size(); ++i) vectors[i][axis] = values[i];
  }
  return vectors;
}

}  // namespace lbm
