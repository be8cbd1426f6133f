#include "solver/boundaries/drive.hpp"

#include <fmt/core.h>

#include "solver/boundaries/duct_inlet.hpp"
#include "solver/parallel.hpp"
#include "solver/ranks/exact_total.hpp"

namespace lbm {
namespace {

constexpr int straight_site = sites_per_side / 2;

std::vector<std::pair<const Profile*, std::string>> parameters_of(const BoundaryCondition& boundary) {
  const std::string key = "boundaries." + boundary.name;
  if (boundary.flow_rate) return {{&*boundary.flow_rate, key + ".flow_rate"}};
  if (boundary.rotation) return {{&boundary.rotation->speed, key + ".rotation.speed"}};
  if (role_of(boundary) == Role::pressure) return {{&boundary.pressure, key + ".pressure"}};
  std::vector<std::pair<const Profile*, std::string>> components;
  for (int axis = 0; axis < 3; ++axis)
    components.emplace_back(&boundary.velocity[axis], fmt::format("{}.velocity.{}", key, axis));
  return components;
}

}  // namespace

double balance(std::vector<double>& drives, double sum, const Ranks& ranks) {
  const Totals totals = exact_totals(drives, ranks);
  const double share = totals.gross > 0 ? (sum - totals.net) / totals.gross : 0;
  for (double& drive : drives) drive += share * std::abs(drive);
  return share;
}

Drive::Drive(const Setup& setup, const Voxels& voxels, const std::vector<int>& patches, const LinkList& list)
    : boundary_(setup.boundaries[voxels.patches()[patches.front()].boundary]),
      ranks_(voxels.block.ranks),
      role_(role_of(boundary_)),
      first_patch_(patches.front()),
      cell_area_(setup.domain.cell_size * setup.domain.cell_size),
      parameters_(parameters_of(boundary_)) {
  bool is_whole_faces = !boundary_.within;
  // Patches on faces come first.
  for (const int patch : patches) {
    sites_.insert(sites_.end(), list.sites[patch].begin(), list.sites[patch].end());
    const int surface = voxels.patches()[patch].surface;
    if (surface < face_count && role_ == Role::velocity) side_count_ = std::ssize(sites_) / sites_per_side;
    is_whole_faces = is_whole_faces && surface < face_count;
  }
  std::vector<Index> place_of_link(sites_.empty() ? 0 : list.links.size(), -1);
  Bounds extent;
  for (const Site& site : sites_) {
    points_.push_back(site.hit.point);
    if (site.link >= 0 && place_of_link[site.link] < 0) {
      place_of_link[site.link] = std::ssize(links_);
      links_.push_back(site.link);
    }
    places_.push_back(site.link < 0 ? -1 : place_of_link[site.link]);
    if (moving_axes(site.direction) != 1) continue;
    ++open_cells_;
    extent.take_in(to_vec3(voxels.block.to_whole(site.cell)));
  }
  open_cells_ = ranks_.sum(open_cells_);
  for (const Bounds& share : ranks_.each(extent)) extent_.take_in(share);

  if (role_ != Role::velocity || boundary_.flow_rate) return;
  if (is_whole_faces && !leads_into_duct(voxels, sites_)) return;
  std::vector<std::vector<AreaElement>> by_patch;
  for (const int patch : patches) by_patch.push_back(area_elements(setup, voxels, patch));
  elements_ = joined(by_patch);
  for (const AreaElement& element : *elements_) points_.push_back(element.point);
}

bool Drive::varies_in_time() const {
  return std::any_of(parameters_.begin(), parameters_.end(),
                     [](const auto& each) { return each.first->varies_in_time(); });
}

bool Drive::is_separable() const {
  return std::none_of(parameters_.begin(), parameters_.end(), [](const auto& each) {
    return each.first->varies_in_time() && each.first->varies_in_space();
  });
}

Drive::Values Drive::evaluate(double time, bool steady_only) const {
  Values values(points_.size());
  constexpr Index batch = 8192;
  parallel_for(ceil_div(std::ssize(points_), batch), [&](Index job) {
    const auto points =
        std::span(points_).subspan(job * batch, std::min(batch, std::ssize(points_) - job * batch));
    for (std::size_t n = 0; n < parameters_.size(); ++n) {
      const auto& [profile, key] = parameters_[n];
      if (profile->is_zero() || (steady_only && profile->varies_in_time())) continue;
      const std::vector<double> some = finite_values(*profile, points, key, time);
      for (Index i = 0; i < std::ssize(some); ++i) values[job * batch + i][n] = some[i];
    }
  });
  return values;
}

bool Drive::holds_at(double time) const {
  bool fails = false;
  for (const auto& [profile, key] : parameters_) {
    for (const double value : profile->at(points_, time)) fails = fails || !std::isfinite(value);
  }
  return !ranks_.any(fails);
}

Drive::Term Drive::at(double time) const { return respond(evaluate(time, false)); }

Drive::Term Drive::steady_term() const { return respond(evaluate(0, true)); }

std::vector<Drive::Term> Drive::unit_terms() const {
  std::vector<Term> terms;
  for (std::size_t n = 0; n < parameters_.size(); ++n) {
    Vec3 unit{};
    unit[n] = 1;
    if (parameters_[n].first->varies_in_time()) terms.push_back(respond(Values(points_.size(), unit)));
  }
  return terms;
}

std::vector<Vec3> Drive::factors(std::span<const double> times) const {
  std::vector<Vec3> result(times.size());
  std::size_t term = 0;
  for (const auto& [profile, key] : parameters_) {
    if (!profile->varies_in_time()) continue;
    const std::vector<double> values = finite_course(*profile, times, key);
    for (std::size_t i = 0; i < times.size(); ++i) result[i][term] = values[i];
    ++term;
  }
  return result;
}

std::vector<Vec3> Drive::velocities(double time) const {
  Values values = evaluate(time, false);
  values.resize(sites_.size());
  for (std::size_t site = 0; site < sites_.size(); ++site) values[site] = velocity_at(site, values[site]);
  return values;
}

/// With a flow rate, it is of unit speed.
Vec3 Drive::velocity_at(std::size_t site, const Vec3& value) const {
  const Hit& hit = sites_[site].hit;
  if (const auto& rotation = boundary_.rotation) return value[0] * rotation->velocity_per_speed(hit.point);
  if (!boundary_.flow_rate) return value;
  return boundary_.direction ? normalized(*boundary_.direction)
                             : (boundary_.type == BoundaryType::outlet ? -1 : 1) * hit.normal;
}

std::vector<double> Drive::push(const std::function<Vec3(std::size_t)>& velocity) const {
  std::vector<double> drives(links_.size());
  // Only a link that has two sites, at an edge between two faces, keeps this from running on many threads.
#pragma omp parallel for if (sites_.size() > 32768 && boundary_.faces.size() < 2)
  for (std::size_t site = 0; site < sites_.size(); ++site) {
    if (places_[site] >= 0)
      drives[places_[site]] = sites_[site].share * dot(sites_[site].lever, velocity(site));
  }
  // A cell loses some of its inlet links to the walls round it. Its straight link makes up for them, so that
  // it takes in the integral of the velocity over its side, by Simpson's rule.
#pragma omp parallel for if (side_count_ > 4096)
  for (Index side = 0; side < side_count_; ++side) {
    double missing = 0;
    for (Index site = side * sites_per_side; site < (side + 1) * sites_per_side; ++site) {
      const Vec3& normal = sites_[site].hit.normal;
      missing += dot(sites_[site].lever, normal) * dot(normal, velocity(site));
      if (places_[site] >= 0) missing -= drives[places_[site]];
    }
    drives[places_[side * sites_per_side + straight_site]] += missing;
  }
  return drives;
}

double Drive::inflow_of(const std::vector<double>& links) const {
  return -exact_totals(links, ranks_).net * cell_area_;
}

Drive::Term Drive::respond(const Values& values) const {
  if (role_ == Role::pressure) return respond_with_pressure(values);
  Term term{push([&](std::size_t site) { return velocity_at(site, values[site]); })};
  double squared = 0;
#pragma omp parallel for reduction(max : squared) if (sites_.size() > 32768)
  for (std::size_t site = 0; site < sites_.size(); ++site) {
    const Vec3 velocity = velocity_at(site, values[site]);
    squared = std::max(squared, dot(velocity, velocity));
  }
  term.largest_speed = std::sqrt(ranks_.greatest(squared));

  if (role_ == Role::moving_wall) {
    // A sliding wall drags air from each cell to the next. Where a part stands on it, that chain may not
    // close.
    balance(term.links, 0, ranks_);
  } else if (boundary_.flow_rate) {
    const double sign = boundary_.type == BoundaryType::outlet ? -1 : 1;
    const double per_speed = sign * inflow_of(term.links);
    if (per_speed < 1e-3 * cell_area_ * static_cast<double>(open_cells_)) {
      throw SetupError("boundaries." + boundary_.name + ".direction",
                       fmt::format("air that moves this way does not {} here. Turn it, or remove the key.",
                                   sign > 0 ? "enter" : "leave"));
    }
    const double rate = ranks_.greatest(values.empty() ? -Bounds::far : values.front()[0]);
    for (double& drive : term.links) drive *= rate / per_speed;
    term.largest_speed *= std::abs(rate) / per_speed;
    term.total = sign * rate;
  } else if (elements_) {
    std::vector<double> flows;
    for (const AreaElement& element : *elements_)
      flows.push_back(dot(element.area, values[sites_.size() + flows.size()]));
    term.total = exact_totals(flows, ranks_).net;
    term.largest_speed *= 1 + std::abs(balance(term.links, -term.total / cell_area_, ranks_));
  } else {
    term.total = inflow_of(term.links);
  }
  return term;
}

Drive::Term Drive::respond_with_pressure(const Values& values) const {
  std::vector<double> on_axes;
  Bounds range;
  for (std::size_t site = 0; site < sites_.size(); ++site) {
    if (moving_axes(sites_[site].direction) != 1) continue;
    on_axes.push_back(values[site][0]);
    range.take_in(values[site]);
  }
  Term term{.lowest_pressure = ranks_.least(range.min[0]), .highest_pressure = ranks_.greatest(range.max[0])};
  term.total = std::clamp(exact_totals(on_axes, ranks_).net / static_cast<double>(open_cells_),
                          term.lowest_pressure, term.highest_pressure);
  for (const Vec3& value : values) term.links.push_back(value[0] - term.total);
  return term;
}

}  // namespace lbm
