#include "solver/boundaries/inflow_turbulence.hpp"

#include <map>

#include "kernels/boundaries/wall_law.hpp"
#include "solver/ranks/exact_total.hpp"

namespace lbm {
namespace {

/// Along a stream, across it, and upwards.
Triple<Vec3> axes_of(const Vec3& stream) {
  const Vec3 along = normalized(stream);
  const Vec3 across =
      std::abs(along[2]) < 0.9 ? normalized(cross({0, 0, 1}, along)) : perpendicular_to(along);
  return {along, across, cross(along, across)};
}

/// The mean of -u'w' that holds a boundary layer's profile in balance, by Prandtl's mixing length.
std::vector<double> shear_stresses(const BoundaryCondition& inlet, const Lattice& lattice,
                                   const std::vector<Vec3>& points) {
  const double reach = lattice.cell_size / 4;
  const auto velocities = [&](double lift) {
    std::vector<Vec3> lifted = points;
    for (Vec3& point : lifted) point[2] += lift;
    return finite_values(inlet.velocity, lifted, "boundaries." + inlet.name);
  };
  const std::vector<Vec3> above = velocities(reach);
  const std::vector<Vec3> below = velocities(-reach);
  std::vector<double> stresses;
  for (std::size_t i = 0; i < points.size(); ++i) {
    const double slope = (length(above[i]) - length(below[i])) / (2 * reach);
    const double friction = karman_constant * (points[i][2] - lattice.min[2]) * slope;
    stresses.push_back(friction * std::abs(friction));
  }
  return stresses;
}

/// For each axis, what slip faces leave of the gusts across them (Hunt and Graham 1978). Gusts that ran into
/// such a face would drive a jet along it.
Vec3 unblocked_shares(const Grid& grid, const Lattice& lattice, const Vec3& point, double eddy_length) {
  Vec3 shares{1, 1, 1};
  for (int face = 0; face < face_count; ++face) {
    if (grid.sides[face] != Side::mirror) continue;
    const int axis = face_axis(face);
    const double distance =
        std::abs(point[axis] - (face_sign(face) < 0 ? lattice.min : lattice.bounds().max)[axis]);
    shares[axis] *= std::cbrt(std::min(1.0, distance / eddy_length));
  }
  return shares;
}

}  // namespace

InflowFluctuations::InflowFluctuations(const BoundaryValues& imposed, const InflowTurbulence& turbulence,
                                       const VoxelLevels& levels, double horizon, double time_step)
    : imposed_(imposed),
      ranks_(levels.front().block.ranks),
      turbulence_(turbulence),

      interval_(128 * time_step) {
  double time = 0;
  mean_ = imposed.at(0);
  for (double later = 1e-3; mean_.total <= 0 && imposed.varies_in_time() && later < horizon; later *= 2)
    mean_ = imposed.at(time = later);
  mean_velocities_ = mean_velocities(mean_, time);

  // The eddies must suit the largest cells that they pass.
  const Voxels& voxels = levels[imposed.level()];
  const std::vector<Vec3> centres = list_spots(levels);
  const Vec3 stream = mean_stream(levels);
  const Triple<Vec3> axes = axes_of(length(stream) > 0 ? stream : Vec3{1, 0, 0});
  std::vector<Vec3> levelled;
  for (const Vec3& centre : centres) levelled.push_back(imposed.levelled(centre));
  const std::vector<Vec3> sizes =
      turbulence.rms ? finite_values(*turbulence.rms, levelled, "boundaries." + imposed.boundary().name)
                     : std::vector(centres.size(), turbulence.intensity * Vec3{1, 1, 1});
  const std::vector<double> stresses =
      imposed.boundary().has_profile ? shear_stresses(imposed.boundary(), voxels.block.lattice, levelled)
                                     : std::vector<double>(centres.size());
  for (std::size_t i = 0; i < spots_.size(); ++i) {
    const auto [u, v, w] = sizes[i];
    const double scale = turbulence.rms ? 1 : length(mean_velocities_[spots_[i].first_site]);
    const double most = u * w * scale * scale;
    // The shear draws the rest of the stress from the eddies within a few of their lengths.
    constexpr double given_share = 0.25;
    constexpr double greatest_correlation = 0.6;
    const double tilt =
        most > 0 ? std::clamp(-given_share * stresses[i] / most, -greatest_correlation, greatest_correlation)
                 : 0;
    spots_[i].axes = {u * axes[0] + tilt * w * axes[2], v * axes[1],
                      std::sqrt(1 - tilt * tilt) * w * axes[2]};
    const Vec3 shares =
        unblocked_shares(voxels.block.whole, voxels.block.lattice, centres[i], turbulence.length);
    for (Vec3& way : spots_[i].axes) way = {shares[0] * way[0], shares[1] * way[1], shares[2] * way[2]};
    const Vec3 place = centres[i] - voxels.block.lattice.min;
    points_.push_back(to_floats({dot(place, axes[0]), dot(place, axes[1]), dot(place, axes[2])}));
  }
  eddies_.emplace(turbulence.length, voxels.block.lattice.cell_size, Vec3{length(stream), 0, 0},
                  0.1 * length(stream), turbulence.seed);
}

std::vector<Vec3> InflowFluctuations::list_spots(const VoxelLevels& levels) {
  std::map<std::pair<int, Cell>, Index> numbers;
  std::vector<Vec3> centres;
  for (std::size_t site = 0; site < imposed_.sites().size(); ++site) {
    const BoundaryPoint& place = imposed_.sites()[site];
    const auto [entry, is_new] = numbers.emplace(std::pair(place.hit.level, place.cell), std::ssize(spots_));
    if (is_new) {
      spots_.push_back({site});
      centres.push_back(levels[place.hit.level].block.centre(place.cell));
    }
    if (moving_axes(place.direction) == 1) spots_[entry->second].first_site = site;
    spot_of_.push_back(entry->second);
  }
  return centres;
}

Vec3 InflowFluctuations::mean_stream(const VoxelLevels& levels) const {
  std::vector<double> areas;
  Triple<std::vector<double>> flows;
  for (const Spot& spot : spots_) {
    areas.push_back(levels[imposed_.sites()[spot.first_site].hit.level].block.lattice.area_share());
    for (int axis = 0; axis < 3; ++axis)
      flows[axis].push_back(areas.back() * mean_velocities_[spot.first_site][axis]);
  }
  const double area = exact_totals(areas, ranks_).net;
  Vec3 stream;
  for (int axis = 0; axis < 3; ++axis) stream[axis] = exact_totals(flows[axis], ranks_).net / area;
  return stream;
}

std::vector<Vec3> InflowFluctuations::mean_velocities(const BoundaryValues::Term& term, double time) const {
  std::vector<Vec3> velocities = imposed_.velocities(time);
  if (!imposed_.boundary().flow_rate) return velocities;
  for (Vec3& velocity : velocities) velocity = term.largest_speed * velocity;
  return velocities;
}

/// The eddies drift with the air, so their time runs as fast as the inlet blows. It is summed from the start,
/// also after a resume.
double InflowFluctuations::eddy_time(double time) {
  if (!imposed_.varies_in_time() || mean_.total <= 0) return time;
  const auto whole = static_cast<Index>(time / interval_);
  while (std::ssize(eddy_times_) < whole + 2) {
    const double start = static_cast<double>(eddy_times_.size() - 1) * interval_;
    eddy_times_.push_back(eddy_times_.back() +
                          interval_ * std::max(0.0, imposed_.at(start).total) / mean_.total);
  }
  return std::lerp(eddy_times_[whole], eddy_times_[whole + 1], time / interval_ - static_cast<double>(whole));
}

BoundaryValues::Term InflowFluctuations::at(double time) {
  BoundaryValues::Term term = imposed_.varies_in_time() ? imposed_.at(time) : mean_;
  const std::vector<Vec3> present =
      imposed_.varies_in_time() ? mean_velocities(term, time) : std::vector<Vec3>{};
  const std::vector<Vec3>& means = imposed_.varies_in_time() ? present : mean_velocities_;
  std::vector<Vec3> gusts = eddies_->at(points_, eddy_time(time));
  for (std::size_t i = 0; i < gusts.size(); ++i) {
    const Spot& spot = spots_[i];
    const double scale = turbulence_.rms ? 1 : length(means[spot.first_site]);
    gusts[i] = scale * (gusts[i][0] * spot.axes[0] + gusts[i][1] * spot.axes[1] + gusts[i][2] * spot.axes[2]);
  }
  const std::vector<double> pushes = imposed_.push([&](std::size_t site) { return gusts[spot_of_[site]]; });
  // A net flux would be a loudspeaker.
  const double share = term.total > 0 ? -imposed_.inflow_of(pushes) / term.total : 0;
#pragma omp parallel for if (pushes.size() > 32768)
  for (std::size_t link = 0; link < pushes.size(); ++link)
    term.links[link] += term.total > 0 ? share * term.links[link] + pushes[link] : 0;
  return term;
}

}  // namespace lbm
