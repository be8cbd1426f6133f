#include "solver/setup.hpp"

#include <fmt/core.h>

#include "solver/text.hpp"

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

Partition partition_of(const Setup& setup, int rank_count) {
  return {setup.domain.cells, setup.blocks.value_or(choose_blocks(setup.grid(), rank_count))};
}

int depth_of_ghosts(const Setup& setup) { return std::max(setup.ghost_depth, setup.scalars.empty() ? 1 : 2); }

}  // namespace

Cell Domain::nearest_cell(const Vec3& point) const {
  const Vec3 place = to_lattice(point);
  Cell cell;
  for (int axis = 0; axis < 3; ++axis) {
    cell[axis] = static_cast<int>(std::clamp(std::round(place[axis]), 0.0, cells[axis] - 1.0));
  }
  return cell;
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

Profile Setup::initial_value(int scalar) const {
  const auto given = initial.scalars.find(scalars[scalar].name);
  return given == initial.scalars.end() ? Profile{scalars[scalar].ambient} : given->second;
}

bool Setup::medium_varies() const {
  const auto pushes = [](const Zone& zone) { return zone.fan || zone.porous; };
  return sources || heat || std::any_of(zones.begin(), zones.end(), pushes);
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
    const Bounds inside{box.nearest_to(bounds.min), box.nearest_to(bounds.max)};
    const Vec3 size = inside.size();
    const bool fills_plan = size[0] > 0.9 * box.size()[0] && size[1] > 0.9 * box.size()[1];
    const std::pair rank{part.from_file, length(size)};
    if (!bounds.overlaps(box) || fills_plan || rank <= largest) continue;
    largest = rank;
    body = inside;
  }
  return 0.5 * (body.min + body.max);
}

Grid Setup::grid() const {
  Grid grid{.cells = domain.cells};
  for (int face = 0; face < face_count; ++face) {
    const BoundaryCondition* boundary = boundary_at(face);
    if (boundary != nullptr && boundary->type == BoundaryType::slip) grid.sides[face] = Side::mirror;
    if (domain.periodic[face_axis(face)]) grid.sides[face] = Side::periodic;
  }
  return grid;
}

Block Setup::block(const Ranks& ranks) const {
  Partition partition = partition_of(*this, ranks.count());
  if (partition.count() != ranks.count()) throw std::logic_error("each rank needs exactly one block");
  return {ranks, grid(), std::move(partition), depth_of_ghosts(*this), ranks.rank()};
}

Block Setup::largest_block(int rank_count) const {
  const Block first({}, grid(), partition_of(*this, rank_count), depth_of_ghosts(*this), 0);
  const auto size = [&](int number) { return length(to_vec3(first.stored_by(number).size())); };
  int largest = 0;
  for (int number = 1; number < first.partition.count(); ++number)
    largest = size(number) > size(largest) ? number : largest;
  return {{}, first.whole, first.partition, first.depth, largest};
}

std::vector<double> finite_values(const Profile& profile, std::span<const Vec3> points,
                                  const std::string& key, double time) {
  return all_finite(profile.at(points, time), key, [&](std::size_t i) {
    return point_text(profile.frame.point_to_map(points[i])) +
           (profile.varies_in_time() ? fmt::format(" and t = {:.6g} s", time) : "");
  });
}

std::vector<double> finite_course(const Profile& profile, std::span<const double> times,
                                  const std::string& key) {
  return all_finite(profile.course(times), key,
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
