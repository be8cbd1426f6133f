#include "solver/boundaries/gusts.hpp"

#include <map>

#include "kernels/wall_law.hpp"
#include "solver/boundaries/drives.hpp"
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
std::vector<double> shear_stresses(const BoundaryCondition& inlet, const Domain& domain,
                                   const std::vector<Vec3>& points) {
  const double reach = domain.cell_size / 4;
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
    const double friction = karman_constant * (points[i][2] - domain.min[2]) * slope;
    stresses.push_back(friction * std::abs(friction));
  }
  return stresses;
}

/// For each axis, what slip faces leave of the gusts across them (Hunt and Graham 1978). Gusts that ran into
/// such a face would drive a jet along it.
Vec3 unblocked_shares(const Grid& grid, const Domain& domain, const Vec3& point, double eddy_length) {
  Vec3 shares{1, 1, 1};
  for (int face = 0; face < face_count; ++face) {
    if (grid.sides[face] != Side::mirror) continue;
    const int axis = face_axis(face);
    const double distance =
        std::abs(point[axis] - (face_sign(face) < 0 ? domain.min : domain.bounds().max)[axis]);
    shares[axis] *= std::cbrt(std::min(1.0, distance / eddy_length));
  }
  return shares;
}

}  // namespace

Gusts::Gusts(const Drive& drive, const InflowTurbulence& turbulence, const Domain& domain,
             const Voxels& voxels, double horizon, double time_step)
    : drive_(drive),
      ranks_(voxels.block.ranks),
      turbulence_(turbulence),
      cell_area_(domain.cell_size * domain.cell_size),
      interval_(128 * time_step) {
  double time = 0;
  mean_ = drive.at(0);
  for (double later = 1e-3; mean_.total <= 0 && drive.varies_in_time() && later < horizon; later *= 2)
    mean_ = drive.at(time = later);
  mean_velocities_ = mean_velocities(mean_, time);

  std::map<Cell, Index> numbers;
  std::vector<Vec3> centres;
  for (std::size_t site = 0; site < drive.sites().size(); ++site) {
    const Site& place = drive.sites()[site];
    const auto [entry, is_new] = numbers.emplace(place.cell, std::ssize(spots_));
    if (is_new) {
      spots_.push_back({site});
      centres.push_back(domain.centre(voxels.block.to_whole(place.cell)));
    }
    if (moving_axes(place.direction) == 1) spots_[entry->second].first_site = site;
    spot_of_.push_back(entry->second);
  }
  Vec3 stream;
  const auto count = static_cast<double>(ranks_.sum(std::ssize(spots_)));
  for (int axis = 0; axis < 3; ++axis) {
    std::vector<double> speeds;
    for (const Spot& spot : spots_) speeds.push_back(mean_velocities_[spot.first_site][axis]);
    stream[axis] = exact_totals(speeds, ranks_).net / count;
  }
  const Triple<Vec3> axes = axes_of(length(stream) > 0 ? stream : Vec3{1, 0, 0});
  const std::vector<Vec3> sizes =
      turbulence.rms ? finite_values(*turbulence.rms, centres, "boundaries." + drive.boundary().name)
                     : std::vector(centres.size(), turbulence.intensity * Vec3{1, 1, 1});
  const std::vector<double> stresses = drive.boundary().has_profile
                                           ? shear_stresses(drive.boundary(), domain, centres)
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
    const Vec3 shares = unblocked_shares(voxels.block.whole, domain, centres[i], turbulence.length);
    for (Vec3& way : spots_[i].axes) way = {shares[0] * way[0], shares[1] * way[1], shares[2] * way[2]};
    const Vec3 place = centres[i] - domain.min;
    points_.push_back(to_floats({dot(place, axes[0]), dot(place, axes[1]), dot(place, axes[2])}));
  }
  eddies_.emplace(turbulence.length, domain.cell_size, Vec3{length(stream), 0, 0}, 0.1 * length(stream),
                  turbulence.seed);
}

std::vector<Vec3> Gusts::mean_velocities(const Drive::Term& term, double time) const {
  std::vector<Vec3> velocities = drive_.velocities(time);
  if (!drive_.boundary().flow_rate) return velocities;
  for (Vec3& velocity : velocities) velocity = term.largest_speed * velocity;
  return velocities;
}

/// The eddies drift with the air, so their time runs as fast as the inlet blows. It is summed from the start,
/// also after a resume.
double Gusts::eddy_time(double time) {
  if (!drive_.varies_in_time() || mean_.total <= 0) return time;
  const auto whole = static_cast<Index>(time / interval_);
  while (std::ssize(eddy_times_) < whole + 2) {
    const double start = static_cast<double>(eddy_times_.size() - 1) * interval_;
    eddy_times_.push_back(eddy_times_.back() +
                          interval_ * std::max(0.0, drive_.at(start).total) / mean_.total);
  }
  return std::lerp(eddy_times_[whole], eddy_times_[whole + 1], time / interval_ - static_cast<double>(whole));
}

Drive::Term Gusts::at(double time) {
  Drive::Term term = drive_.varies_in_time() ? drive_.at(time) : mean_;
  const std::vector<Vec3> present =
      drive_.varies_in_time() ? mean_velocities(term, time) : std::vector<Vec3>{};
  const std::vector<Vec3>& means = drive_.varies_in_time() ? present : mean_velocities_;
  std::vector<Vec3> gusts = eddies_->at(points_, eddy_time(time));
  for (std::size_t i = 0; i < gusts.size(); ++i) {
    const Spot& spot = spots_[i];
    const double scale = turbulence_.rms ? 1 : length(means[spot.first_site]);
    gusts[i] = scale * (gusts[i][0] * spot.axes[0] + gusts[i][1] * spot.axes[1] + gusts[i][2] * spot.axes[2]);
  }
  const std::vector<double> pushes = drive_.push([&](std::size_t site) { return gusts[spot_of_[site]]; });
  // A net flux would be a loudspeaker.
  const double share = term.total > 0 ? exact_totals(pushes, ranks_).net * cell_area_ / term.total : 0;
#pragma omp parallel for if (pushes.size() > 32768)
  for (std::size_t link = 0; link < pushes.size(); ++link)
    term.links[link] += term.total > 0 ? share * term.links[link] + pushes[link] : 0;
  return term;
}

}  // namespace lbm
