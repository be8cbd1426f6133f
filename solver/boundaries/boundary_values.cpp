#include "solver/boundaries/boundary_values.hpp"

#include <unordered_map>

#include <fmt/format.h>

#include "solver/base/parallel.hpp"
#include "solver/boundaries/inlet_pieces.hpp"
#include "solver/ranks/exact_total.hpp"

namespace lbm {
namespace {

constexpr int straight_site = sites_per_side / 2;

std::vector<std::pair<Profile, std::string>> parameters_of(const BoundaryCondition& boundary) {
  const std::string key = "boundaries." + boundary.name;
  if (boundary.flow_rate) return {{*boundary.flow_rate, key + ".flow_rate"}};
  if (boundary.rotation) return {{boundary.rotation->speed, key + ".rotation.speed"}};
  if (role_of(boundary) == Role::pressure) return {{boundary.pressure, key + ".pressure"}};
  std::vector<std::pair<Profile, std::string>> components;
  for (int axis = 0; axis < 3; ++axis)
    components.emplace_back(boundary.velocity[axis], fmt::format("{}.velocity.{}", key, axis));
  return components;
}

Totals weighted_totals(std::vector<double> values, const std::vector<double>& weights, const Ranks& ranks) {
  for (std::size_t i = 0; i < values.size(); ++i) values[i] *= weights[i];
  return exact_totals(values, ranks);
}

}  // namespace

double balance(std::vector<double>& wall_terms, const std::vector<double>& weights, double sum,
               const Ranks& ranks) {
  const Totals totals = weighted_totals(wall_terms, weights, ranks);
  const double share = totals.gross > 0 ? (sum - totals.net) / totals.gross : 0;
  for (double& wall_term : wall_terms) wall_term += share * std::abs(wall_term);
  return share;
}

BoundaryValues::BoundaryValues(const Setup& setup, const VoxelLevels& levels, const std::vector<int>& patches,
                               const std::vector<LinkList>& lists)
    : boundary_(setup.boundaries[levels.front().patches()[patches.front()].boundary]),
      ranks_(levels.front().block.ranks),
      role_(role_of(boundary_)),
      first_patch_(patches.front()),
      cell_area_(levels.front().block.lattice.area()),
      parameters_(parameters_of(boundary_)) {
  for (const Voxels& voxels : levels) area_shares_.push_back(voxels.block.lattice.area_share());
  const auto meets_part = [&](const BoundaryPoint& site) {
    const Voxels& voxels = levels[site.hit.level];
    return voxels.cuts.directions_at(voxels.block.grid.offset(site.cell)) != 0;
  };
  // Patches on faces come first.
  for (const int patch : patches) {
    for (const LinkList& list : lists)
      sites_.insert(sites_.end(), list.sites[patch].begin(), list.sites[patch].end());
    if (levels.front().patches()[patch].surface < face_count && role_ == Role::velocity)
      side_count_ = std::ssize(sites_) / sites_per_side;
  }
  if (boundary_.discharge_coefficient ||
      (role_ == Role::velocity &&
       (boundary_.within || ranks_.any(std::ranges::any_of(sites_, meets_part))))) {
    for (const int patch : patches)
      elements_ = joined<AreaElement>({elements_, area_elements(setup, levels, patch)});
  }
  true_area_ = total_area(elements_, ranks_);
  if (role_ != Role::velocity) elements_.clear();
  list_links(lists);
  measure(levels);
  if (role_ == Role::velocity && true_area_ > 0 && open_cells_ > 0) find_pieces(levels);
  if (boundary_.has_profile) ground_.emplace(levels.front(), extent_);
  for (const BoundaryPoint& site : sites_) points_.push_back(levelled(site.hit.point));
  for (const AreaElement& element : elements_) points_.push_back(levelled(element.point));
}

void BoundaryValues::find_pieces(const VoxelLevels& levels) {
  const InletPieces pieces(levels, sites_, level_);
  piece_count_ = pieces.count();
  // What no cell is near goes to the first.
  const auto piece_at = [&](const Vec3& point) {
    return std::max(0, piece_count_ == 1 ? 0 : pieces.piece_at(point, 2));
  };
  std::vector<ExactSum> areas(piece_count_);
  for (const AreaElement& element : elements_)
    areas[element_pieces_.emplace_back(piece_at(element.point))].add(length(element.area) / cell_area_);
  ranks_.add_up(std::span(areas));
  std::vector<int> site_pieces;
  link_pieces_.resize(links_.size());
  for (const BoundaryPoint& site : sites_) {
    const Index place = places_[site_pieces.size()];
    site_pieces.push_back(piece_at(levels[site.hit.level].block.centre(site.cell)));
    if (place >= 0) link_pieces_[place] = site_pieces.back();
  }
  sharpen_rims(levels, site_pieces, areas, sites_);
}

double BoundaryValues::link_area() const {
  ExactSum area;
  for (const BoundaryPoint& site : sites_)
    area.add(area_shares_[site.hit.level] * std::abs(dot(site.link_weight, site.hit.normal)));
  return ranks_.sum(area).value();
}

double BoundaryValues::fit_pieces(std::vector<double>& links,
                                  const std::function<Vec3(std::size_t)>& velocity_of_element) const {
  double largest = 0;
  for (const double wall_term : links) largest = std::max(largest, std::abs(wall_term));
  largest = ranks_.greatest(largest);
  if (largest == 0) return 0;
  // What each piece lacks, and the size of what it has.
  std::vector<std::array<ExactSum, 2>> sums(piece_count_);
  for (std::size_t i = 0; i < elements_.size(); ++i)
    sums[element_pieces_[i]][0].add(-dot(elements_[i].area, velocity_of_element(i)) / (cell_area_ * largest));
  for (std::size_t i = 0; i < links.size(); ++i) {
    sums[link_pieces_[i]][0].add(-link_weights_[i] * links[i] / largest);
    sums[link_pieces_[i]][1].add(std::abs(link_weights_[i] * links[i]) / largest);
  }
  ranks_.add_up(std::span(sums));
  double most = 0;
  for (std::size_t i = 0; i < links.size(); ++i) {
    const auto& [lack, size] = sums[link_pieces_[i]];
    const double share = size.value() > 0 ? lack.value() / size.value() : 0;
    most = std::max(most, links[i] < 0 ? -share : (links[i] > 0 ? share : 0));
    links[i] += share * std::abs(links[i]);
  }
  return ranks_.greatest(most);
}

void BoundaryValues::list_links(const std::vector<LinkList>& lists) {
  places_.resize(sites_.size());
  for (int level = 0; level < std::ssize(lists); ++level) {
    const std::vector<OpenShare>& open = lists[level].open_shares;
    std::unordered_map<Index, Index> place_of_link{{-1, -1}};
    for (std::size_t site = 0; site < sites_.size(); ++site) {
      if (sites_[site].hit.level != level) continue;
      const Index link = sites_[site].link;
      const auto [place, is_new] = place_of_link.emplace(link, std::ssize(links_));
      places_[site] = place->second;
      if (!is_new) continue;
      links_.push_back(link);
      link_weights_.push_back(area_shares_[level] * (1 - (open.empty() ? 0 : open[link].net_share())));
    }
    level_starts_.push_back(std::ssize(links_));
  }
}

void BoundaryValues::measure(const VoxelLevels& levels) {
  Bounds extent;
  ExactSum cells;
  double coarsest = static_cast<double>(levels.size()) - 1;
  for (const BoundaryPoint& site : sites_) {
    if (moving_axes(site.direction) != 1) continue;
    const int level = site.hit.level;
    cells.add(area_shares_[level]);
    extent.take_in(to_vec3(ancestor_of(levels[level].block.to_whole(site.cell), level)));
    coarsest = std::min<double>(coarsest, level);
  }
  open_cells_ = ranks_.sum(cells).value();
  level_ = static_cast<int>(ranks_.least(coarsest));
  for (const Bounds& share : ranks_.each(extent)) extent_.take_in(share);
}

bool BoundaryValues::varies_in_time() const {
  return boundary_.swing ||
         std::ranges::any_of(parameters_, [](const auto& each) { return each.first.varies_in_time(); });
}

bool BoundaryValues::is_separable() const {
  return !boundary_.swing && !boundary_.turbulence &&
         std::none_of(parameters_.begin(), parameters_.end(), [](const auto& each) {
           return each.first.varies_in_time() && each.first.varies_in_space();
         });
}

BoundaryValues::Values BoundaryValues::evaluate(double time, bool steady_only) const {
  Values values(points_.size());
  constexpr Index batch = 8192;
  parallel_for(ceil_div(std::ssize(points_), batch), [&](Index job) {
    const auto points =
        std::span(points_).subspan(job * batch, std::min(batch, std::ssize(points_) - job * batch));
    for (std::size_t n = 0; n < parameters_.size(); ++n) {
      const auto& [profile, key] = parameters_[n];
      if (profile.is_zero() || (steady_only && profile.varies_in_time())) continue;
      const std::vector<double> some = finite_values(profile, points, key, time);
      for (Index i = 0; i < std::ssize(some); ++i) values[job * batch + i][n] = some[i];
    }
  });
  return values;
}

bool BoundaryValues::holds_at(double time) const {
  bool fails = !std::isfinite(length(direction_at(time).value_or(Vec3{})));
  for (const auto& [profile, key] : parameters_) {
    for (const double value : profile.at(points_, time)) fails = fails || !std::isfinite(value);
  }
  return !ranks_.any(fails);
}

BoundaryValues::Term BoundaryValues::at(double time) const { return respond(evaluate(time, false), time); }

BoundaryValues::Term BoundaryValues::steady_term() const { return respond(evaluate(0, true), 0); }

std::vector<BoundaryValues::Term> BoundaryValues::unit_terms(double time) const {
  std::vector<Term> terms;
  for (std::size_t n = 0; n < parameters_.size(); ++n) {
    Vec3 unit{};
    unit[n] = 1;
    if (parameters_[n].first.varies_in_time()) terms.push_back(respond(Values(points_.size(), unit), time));
  }
  return terms;
}

std::vector<std::vector<Signal>> BoundaryValues::scouts(double horizon) const {
  std::vector<std::vector<Signal>> all;
  for (const auto& [profile, key] : parameters_) {
    if (profile.varies_in_time()) all.push_back(scout(profile, points_, key, horizon, ranks_));
  }
  for (const Profile& component : boundary_.swing.value_or(Triple<Profile>{})) {
    if (component.varies_in_time())
      all.push_back({signal_of(component, {}, "boundaries." + boundary_.name + ".direction", horizon)});
  }
  return all;
}

std::optional<Vec3> BoundaryValues::direction_at(double time) const {
  if (!boundary_.swing)
    return boundary_.direction ? std::optional(normalized(*boundary_.direction)) : std::nullopt;
  Vec3 way;
  for (int axis = 0; axis < 3; ++axis) way[axis] = (*boundary_.swing)[axis].at_times({&time, 1}).front();
  return normalized(way);
}

std::vector<Vec3> BoundaryValues::velocities(double time) const {
  Values values = evaluate(time, false);
  values.resize(sites_.size());
  const std::optional<Vec3> direction = direction_at(time);
  for (std::size_t site = 0; site < sites_.size(); ++site)
    values[site] = velocity_at(site, values[site], direction);
  return values;
}

/// With a flow rate, it is of unit speed.
Vec3 BoundaryValues::velocity_at(std::size_t site, const Vec3& value,
                                 const std::optional<Vec3>& direction) const {
  const Hit& hit = sites_[site].hit;
  if (const auto& rotation = boundary_.rotation) return value[0] * rotation->velocity_per_speed(hit.point);
  if (!boundary_.flow_rate) return value;
  return direction.value_or(inflow_sign(boundary_) * hit.normal);
}

std::vector<double> BoundaryValues::push(const std::function<Vec3(std::size_t)>& velocity) const {
  std::vector<double> wall_terms(links_.size());
  // Only a link that has two sites, at an edge between two faces, keeps this from running on many threads.
#pragma omp parallel for if (sites_.size() > 32768 && boundary_.faces.size() < 2)
  for (std::size_t site = 0; site < sites_.size(); ++site) {
    if (places_[site] < 0) continue;
    // On a rim, a link has its share of the inflow, but all of its cell's velocity along the surface.
    const BoundaryPoint& point = sites_[site];
    const Vec3 u = velocity(site);
    wall_terms[places_[site]] =
        point.cover * dot(point.link_weight, u) +
        (point.share - point.cover) * dot(point.link_weight, point.hit.normal) * dot(point.hit.normal, u);
  }
  // A cell loses some of its inlet links to the walls round it. Its straight link makes up for them, so that
  // it takes in the integral of the velocity over its side, by Simpson's rule.
#pragma omp parallel for if (side_count_ > 4096)
  for (Index first = 0; first < side_count_ * sites_per_side; first += sites_per_side) {
    double missing = 0;
    for (Index site = first; site < first + sites_per_side; ++site) {
      const Vec3& normal = sites_[site].hit.normal;
      missing += sites_[site].cover * dot(sites_[site].link_weight, normal) * dot(normal, velocity(site));
      if (places_[site] >= 0) missing -= wall_terms[places_[site]];
    }
    wall_terms[places_[first + straight_site]] += missing;
  }
  return wall_terms;
}

double BoundaryValues::inflow_of(const std::vector<double>& links) const {
  return -weighted_totals(links, link_weights_, ranks_).net * cell_area_;
}

BoundaryValues::Term BoundaryValues::respond(const Values& values, double time) const {
  if (role_ == Role::pressure) return respond_with_pressure(values);
  const std::optional<Vec3> direction = direction_at(time);
  Term term{push([&](std::size_t site) { return velocity_at(site, values[site], direction); })};
  double squared = 0;
#pragma omp parallel for reduction(max : squared) if (sites_.size() > 32768)
  for (std::size_t site = 0; site < sites_.size(); ++site) {
    const Vec3 velocity = velocity_at(site, values[site], direction);
    squared = std::max(squared, dot(velocity, velocity));
  }
  term.largest_speed = std::sqrt(ranks_.greatest(squared));

  if (piece_count_ > 0) {
    term.largest_speed *=
        1 + fit_pieces(term.links, [&](std::size_t i) {
          return boundary_.flow_rate
                     ? direction.value_or(inflow_sign(boundary_) * normalized(elements_[i].area))
                     : values[sites_.size() + i];
        });
  }
  if (role_ == Role::moving_wall) {
    // A sliding wall drags air from each cell to the next. Where a part stands on it, that chain may not
    // close.
    balance(term.links, link_weights_, 0, ranks_);
  } else if (boundary_.flow_rate) {
    const double sign = inflow_sign(boundary_);
    const double per_speed = sign * inflow_of(term.links);
    if (!(per_speed >= 1e-3 * cell_area_ * open_cells_)) {
      throw SetupError("boundaries." + boundary_.name + ".direction",
                       fmt::format("air that moves this way does not {} here{}. Turn it, or remove the key.",
                                   sign > 0 ? "enter" : "leave",
                                   boundary_.swing ? fmt::format(" at t = {:.6g} s", time) : ""));
    }
    const double rate = ranks_.greatest(values.empty() ? -Bounds::far : values.front()[0]);
    for (double& wall_term : term.links) wall_term *= rate / per_speed;
    term.largest_speed *= std::abs(rate) / per_speed;
    term.total = sign * rate;
  } else {
    term.total = inflow_of(term.links);
  }
  return term;
}

BoundaryValues::Term BoundaryValues::respond_with_pressure(const Values& values) const {
  std::vector<double> on_axes;
  Bounds range;
  for (std::size_t site = 0; site < sites_.size(); ++site) {
    if (moving_axes(sites_[site].direction) != 1) continue;
    on_axes.push_back(area_shares_[sites_[site].hit.level] * values[site][0]);
    range.take_in(values[site]);
  }
  Term term{.lowest_pressure = ranks_.least(range.min[0]), .highest_pressure = ranks_.greatest(range.max[0])};
  term.total = std::clamp(exact_totals(on_axes, ranks_).net / open_cells_, term.lowest_pressure,
                          term.highest_pressure);
  for (const Vec3& value : values) term.links.push_back(value[0] - term.total);
  return term;
}

}  // namespace lbm
