#include "solver/monitors/near_wall.hpp"

#include "solver/boundaries/wall_cells.hpp"
#include "solver/geometry/cut_finder.hpp"

namespace lbm {
namespace {

/// In cells: no point is farther from a wall that bounds one of its stencil's cells, but at a corner.
constexpr double wall_reach = 2;

/// The nearest place of a part or a closed face, with a normal that points either way.
std::optional<Hit> nearest_surface(const Plan& plan, const Voxels& voxels, const Vec3& point) {
  const Domain& domain = plan.setup().domain;
  const Bounds bounds = domain.bounds();
  double reach = wall_reach * voxels.block.lattice.cell_size;
  std::optional<Hit> nearest;
  for (int face = 0; face < face_count; ++face) {
    const int axis = face_axis(face);
    Vec3 foot = bounds.nearest_to(point);
    foot[axis] = (face_sign(face) > 0 ? bounds.max : bounds.min)[axis];
    const Hit hit{face, -1, foot, -1 * link_vector(outward(face))};
    if (voxels.block.whole.sides[face] != Side::closed || length(foot - point) >= reach) continue;
    const Patches& patches = voxels.patches();
    if (!is_wall(patches[patches.patch_at(hit)].role)) continue;
    nearest = hit;
    reach = length(foot - point);
  }
  const Geometry& geometry = *voxels.geometry;
  const Bounds inside = bounds.grown(flush_distance * voxels.block.lattice.cell_size);
  // A part that lies in a face covers it.
  const std::optional<SurfacePoint> found = geometry.surfaces.nearest(
      point, reach + touching_distance * voxels.block.lattice.cell_size, [&](const SurfacePoint& place) {
        return inside.contains(place.point) && !geometry.is_open_end[place.part][place.face];
      });
  if (!found) return nearest;
  const Vec3 area = area_vector(geometry.surfaces[found->part].mesh().triangle(found->face));
  const bool is_apart = found->distance > on_surface * voxels.block.lattice.cell_size || length(area) == 0;
  return Hit{surface_of_part(found->part), found->face, found->point,
             normalized(is_apart ? point - found->point : area)};
}

/// u+ on a smooth wall at y+. The law is solved for their product, so this is read from a table of its
/// solutions.
double smooth_wall_speed_at(double y_plus) {
  static const std::vector<std::array<double, 2>> table = [] {
    std::vector<std::array<double, 2>> rows;
    for (int row = 0; row < 1024; ++row) {
      const double reynolds = std::exp2(row / 32.0);
      const double speed = smooth_wall_speed(static_cast<float>(reynolds));
      rows.push_back({reynolds / speed, speed});
    }
    return rows;
  }();
  if (y_plus <= table.front()[0]) return y_plus;
  const auto above = std::lower_bound(table.begin(), table.end() - 1, std::array{y_plus, 0.0});
  const auto& below = *(above - 1);
  return std::lerp(below[1], (*above)[1], std::min(1.0, (y_plus - below[0]) / ((*above)[0] - below[0])));
}

/// A profile's value at the point, over its interpolation from the cells, of which none counts as nearer than
/// `lowest`.
template <class Law>
double ratio_of(const NearWall& wall, double lowest, const Law& law) {
  double interpolated = 0;
  for (const auto& [distance, weight] : wall.cells) interpolated += weight * law(std::max(distance, lowest));
  return interpolated > 0 ? law(wall.distance) / interpolated : 1;
}

}  // namespace

std::optional<NearWall> find_near_wall(const Plan& plan, const Vec3& point, const PointStencil& stencil) {
  const Voxels& voxels = plan.voxels_at(point);
  const auto is_at_surface = [&](const Neighbour& neighbour) {
    bool is_at_face = false;
    for (int face = 0; face < face_count; ++face)
      is_at_face = is_at_face ||
                   !voxels.block.whole.follow(voxels.block.to_whole(neighbour.cell), outward(face)).survives;
    return is_at_face || !voxels.cuts.at(voxels.block.grid.offset(neighbour.cell)).empty();
  };
  std::vector<Neighbour> neighbours;
  stencil.for_neighbours(voxels.block.grid,
                         [&](const Neighbour& neighbour) { neighbours.push_back(neighbour); });
  if (std::ranges::none_of(neighbours, is_at_surface)) return std::nullopt;
  std::optional<Hit> hit = nearest_surface(plan, voxels, point);
  if (!hit) return std::nullopt;
  hit->level = voxels.level();

  const double cell_size = voxels.block.lattice.cell_size;
  Vec3 middle = point;
  for (const Neighbour& neighbour : neighbours)
    middle = middle + neighbour.weight * cell_size * neighbour.way;
  // A point on a surface may lie just behind it.
  if (length(point - hit->point) <= on_surface * cell_size && dot(middle - hit->point, hit->normal) < 0)
    hit->normal = -1 * hit->normal;
  const Patches::Patch& patch = voxels.patches()[voxels.patches().patch_at(*hit)];
  if (!is_wall(patch.role)) return std::nullopt;

  const auto height_of = [&](const Vec3& place) {
    return std::max(0.0, dot(place - hit->point, hit->normal)) / cell_size;
  };
  const double roughness = roughness_of(plan.setup(), patch) / cell_size;
  NearWall wall{{*hit, roughness, height_of(point),
                 wall_law_at(plan.setup(), voxels, hit->point, hit->normal, usual_sample_height, roughness)}};
  for (const Neighbour& neighbour : neighbours) {
    const Vec3 centre = point + cell_size * neighbour.way;
    double distance = height_of(centre);
    // Beyond an edge, a cell is farther from the wall than from its tangent plane.
    if (hit->surface >= face_count) {
      const std::optional<Hit> own = nearest_surface(plan, voxels, centre);
      distance = std::max(distance, own ? length(centre - own->point) / cell_size : wall_reach);
    }
    const auto same = std::ranges::find_if(
        wall.cells, [&](const auto& cell) { return std::abs(cell[0] - distance) < 1e-9; });
    (same == wall.cells.end() ? wall.cells.emplace_back(std::array{distance, 0.0}) : *same)[1] +=
        neighbour.weight;
  }
  const auto slips = [](const auto& cell) { return cell[0] < 0.45; };
  if (!plan.setup().models_walls || std::ranges::none_of(wall.cells, slips)) return wall;
  const Vec3 anchor = wall.anchor(plan.setup().domain);
  wall.needs_anchor = plan.setup().domain.bounds().contains(anchor) &&
                      !voxels.geometry->first_wall(anchor, hit->point - anchor, 0.9);
  return wall;
}

std::vector<std::optional<Vec3>> wall_velocities_at(const Simulation& simulation, Index count,
                                                    const std::function<const Hit&(Index)>& hit_at) {
  const Patches& patches = simulation.voxels().patches();
  std::vector<std::optional<Vec3>> velocities(count);
  std::map<int, std::vector<Index>> moving;
  for (Index i = 0; i < count; ++i) {
    const Patches::Patch& patch = patches[patches.patch_at(hit_at(i))];
    if (patch.role == Role::resting_wall) velocities[i] = Vec3{};
    if (patch.role == Role::moving_wall) moving[patch.boundary].push_back(i);
  }
  const double ramp =
      smooth_ramp(simulation.schedule().elapsed_at(simulation.step()), simulation.schedule().ramp_steps);
  for (const auto& [index, numbers] : moving) {
    std::vector<Vec3> points;
    for (const Index i : numbers) points.push_back(hit_at(i).point);
    const std::vector<Vec3> given =
        wall_velocities(simulation.setup().boundaries[index], points, simulation.time());
    for (std::size_t n = 0; n < numbers.size(); ++n) {
      const Vec3& normal = hit_at(numbers[n]).normal;
      velocities[numbers[n]] = ramp * (given[n] - dot(given[n], normal) * normal);
    }
  }
  return velocities;
}

WallProfile::WallProfile(const Simulation& simulation, const NearWall& wall, const Vec3& wall_velocity,
                         const Vec3& interpolated)
    : normal_(wall.hit.normal), wall_velocity_(wall_velocity) {
  along_ = across_ = ratio_of(wall, 0, [](double distance) { return distance; });
  const Vec3 relative = interpolated - wall_velocity;
  const double speed = length(relative - dot(relative, normal_) * normal_);
  const double viscosity =
      simulation.setup().fluid.kinematic_viscosity / simulation.levels()[wall.hit.level].units().viscosity();
  const double share = wall.law.share(speed, viscosity);
  if (wall.is_from_anchor) weight_ = share;
  if (!(share > 0)) return;

  // A cell that slips stands for the air half a cell out.
  constexpr double lowest = 0.5;
  double middle = 0;
  for (const auto& [distance, weight] : wall.cells) middle += weight * std::max(distance, lowest);
  const double friction = friction_speed(speed, middle, viscosity, rough_wall_speed(middle, wall.roughness));
  const auto by_law = [&](double distance) {
    return std::min<double>(rough_wall_speed(distance, wall.roughness),
                            smooth_wall_speed_at(distance * friction / viscosity));
  };
  along_ = std::lerp(along_, ratio_of(wall, lowest, by_law), share);
  across_ = std::lerp(across_, ratio_of(wall, lowest, [](double distance) { return distance; }), share);
}

void WallProfile::apply(const Sample& from, Sample& to) const {
  const Vec3 relative = from.velocity - wall_velocity_;
  const Vec3 velocity =
      wall_velocity_ + along_ * relative + (across_ - along_) * dot(relative, normal_) * normal_;
  to.velocity = (1 - weight_) * to.velocity + weight_ * velocity;
}

void WallProfile::apply(const Statistics& from, Statistics& to) const {
  // What the fluctuations add to the mean speed shrinks as they do.
  const auto excess_of = [](const Statistics& each) {
    return std::max(0.0, each.mean_speed - length(each.mean.velocity));
  };
  const double excess = std::lerp(excess_of(to), along_ * excess_of(from), weight_);
  apply(from.mean, to.mean);
  to.mean_speed = length(to.mean.velocity) + excess;
  to.rms.velocity = (1 - weight_) * to.rms.velocity + weight_ * along_ * from.rms.velocity;
  to.rms_speed = std::lerp(to.rms_speed, along_ * from.rms_speed, weight_);
}

}  // namespace lbm
