#include "solver/boundaries/boundary_setup.hpp"

#include <numbers>
#include <set>

#include <fmt/format.h>

#include "solver/base/parallel.hpp"
#include "solver/geometry/geometry_report.hpp"
#include "solver/geometry/sampling.hpp"
#include "solver/ranks/exact_total.hpp"

namespace lbm {
namespace {

void check_side_is_known(const Setup& setup, const BoundaryValues& imposed, const Voxels& voxels) {
  std::array<Index, 2> sides{};
  std::set<Index> parts;
  for (const BoundaryPoint& site : imposed.sites()) {
    if (!voxels.patches().is_on_sheet(site.hit) || moving_axes(site.direction) != 1) continue;
    parts.insert(site.hit.surface - face_count);
    const Mesh& mesh = voxels.surfaces()[site.hit.surface - face_count].mesh();
    ++sides[dot(area_vector(mesh.triangle(site.hit.triangle)), site.hit.normal) > 0 ? 1 : 0];
  }
  sides = voxels.block.ranks.sum(sides);
  // Some links always reach round an edge.
  if (imposed.boundary().type != BoundaryType::inlet || imposed.boundary().direction ||
      3 * std::min(sides[0], sides[1]) <= std::max(sides[0], sides[1]))
    return;
  throw SetupError(
      "boundaries." + imposed.boundary().name,
      "this lies on a sheet with air on both sides. Add a `direction`, to say on which it blows; or, if "
      "the air is on one side only, name a point of it in `domain.air_at`." +
          doubt_about_holes(setup, voxels, parts));
}

/// One within the run at which a formula is unlikely to be zero by chance. A count of steps gives no length
/// yet.
double telling_time(const Timing& time) {
  return time.end.value_or(time.steps > 0 ? 1e-6 : 0) / std::numbers::phi;
}

void check_wall_slides(const BoundaryValues& imposed, double time, const Ranks& ranks,
                       Diagnostics& diagnostics) {
  const std::vector<Vec3> velocities = imposed.velocities(time);
  const std::string& name = imposed.boundary().name;
  std::array<Index, 2> counts{0, std::ssize(velocities)};
  for (std::size_t i = 0; i < velocities.size(); ++i) {
    const Hit& hit = imposed.sites()[i].hit;
    const double sine = std::abs(dot(velocities[i], hit.normal)) / length(velocities[i]);
    counts[0] += sine > 0.5 ? 1 : 0;
    if (hit.surface >= face_count || !(sine > 1e-6)) continue;
    throw SetupError(
        "boundaries." + name + (imposed.boundary().rotation ? ".rotation" : ".velocity"),
        fmt::format(
            "a wall can only slide along {}. Leave it no {} component, or use `type: inlet` to blow air "
            "through the face.",
            face_names[hit.surface], face_names[hit.surface].front()));
  }
  counts = ranks.sum(counts);
  if (10 * counts[0] <= counts[1]) return;
  diagnostics.warnings.push_back(
      fmt::format("Wall {} moves across its own surface in places, and only the motion along it "
                  "acts. For a part that really turns, use its `spin`.",
                  name));
}

void warn_of_leaking_terrain(const Setup& setup, const BoundaryValues& imposed, Diagnostics& diagnostics) {
  const std::optional<int> part = imposed.ground() ? imposed.ground()->undercut_part() : std::nullopt;
  if (!part) return;
  diagnostics.warnings.push_back(fmt::format(
      "Inlet {} also blows under part {}, and its profile counts from below that. If the part is terrain, "
      "make it reach all sides of the domain and close its gaps, or export it as a solid.",
      imposed.boundary().name, setup.parts[*part].name));
}

std::set<Index> parts_bounding(const VoxelLevels& levels, Index region) {
  std::set<Index> parts;
  for (const Voxels& voxels : levels) {
    for (const Cut& cut : voxels.cuts.all()) {
      if (voxels.region_type_at(voxels.block.grid.cell_at(cut.offset)).fluid_region == region)
        parts.insert(cut.part);
    }
  }
  return parts;
}

Index region_at(const VoxelLevels& levels, const BoundaryPoint& site) {
  return levels[site.hit.level].region_type_at(site.cell).fluid_region;
}

/// The places, among a boundary's links, of those that lie in a body of air.
std::set<Index> links_in_region(const BoundaryValues& imposed, const VoxelLevels& levels, Index region) {
  std::set<Index> places;
  for (std::size_t site = 0; site < imposed.sites().size(); ++site) {
    if (imposed.place_of(site) >= 0 && region_at(levels, imposed.sites()[site]) == region)
      places.insert(imposed.place_of(site));
  }
  return places;
}

void check_reaches_air(const Setup& setup, const BoundaryCondition& boundary, double open_cells) {
  if (open_cells > 0) return;
  const std::string place = boundary.faces.empty() ? setup.parts[boundary.parts.front().part].name
                                                   : std::string(face_names[boundary.faces.front()]);
  const auto is_shut = [](const Part& part) { return part.holes == Holes::close; };
  throw SetupError(
      "boundaries." + boundary.name + ".at",
      fmt::format("no air reaches {} here: {}. Open a way to it, or remove this boundary.{}", place,
                  boundary.within ? "`within` misses it or is smaller than a cell, or the geometry covers it"
                  : boundary.faces.empty()
                      ? "it is covered, sealed off, smaller than a cell, or faces away from the flow"
                      : "the geometry covers that face or seals it off from the rest",
                  std::any_of(setup.parts.begin(), setup.parts.end(), is_shut)
                      ? " `holes: close` shuts the ends of pipes too; `keep` leaves them open."
                      : ""));
}

void warn_if_covered(const Setup& setup, const VoxelLevels& levels, int index, Diagnostics& diagnostics) {
  const BoundaryCondition& boundary = setup.boundaries[index];
  const Geometry& geometry = *levels.front().geometry;
  std::map<int, double> by_part;
  double covered = 0;
  for (const int patch : geometry.patches.of_boundary(index)) {
    for (const auto& [part, area] :
         setup.parts.empty() ? std::map<int, double>{} : covered_areas(setup, geometry, patch)) {
      by_part[part] += area;
      covered += area;
    }
  }
  if (covered == 0) return;
  std::vector<std::vector<AreaElement>> elements;
  for (const int patch : geometry.patches.of_boundary(index))
    elements.push_back(area_elements(setup, levels, patch));
  const double open = total_area(joined(elements), levels.front().block.ranks);
  if (covered < 0.25 * open) return;
  const int part = std::ranges::max_element(by_part, {}, [](const auto& each) { return each.second; })->first;
  const double flow = boundary.flow_rate.value_or(Profile{}).constant;
  diagnostics.warnings.push_back(
      fmt::format("Boundary {} is {:.0f}% covered by part {}, which leaves {:.3g} m2{}. If that is not "
                  "meant, move one of the two.",
                  boundary.name, 100 * covered / (covered + open), setup.parts[part].name, open,
                  flow > 0 ? fmt::format(": its flow rate passes at {:.3g} m/s", flow / open) : ""));
}

}  // namespace

std::vector<BoundaryValues> make_boundary_values(const Setup& setup, const VoxelLevels& levels,
                                                 const std::vector<LinkList>& lists,
                                                 Diagnostics& diagnostics) {
  const Voxels& voxels = levels.front();
  const Patches& patches = voxels.patches();
  const Ranks& ranks = voxels.block.ranks;
  std::vector<Index> link_counts(patches.count());
  for (const LinkList& list : lists) {
    for (const CutLink& link : list.links) ++link_counts[link.patch];
  }
  ranks.add_up(std::span(link_counts));

  std::vector<BoundaryValues> boundary_values;
  for (int index = 0; index < std::ssize(setup.boundaries); ++index) {
    const BoundaryCondition& boundary = setup.boundaries[index];
    const Role role = role_of(boundary);
    std::vector<std::vector<int>> groups;
    for (const int patch : patches.of_boundary(index)) {
      if (link_counts[patch] == 0) continue;
      if (groups.empty() || role != Role::velocity) groups.emplace_back();
      groups.back().push_back(patch);
    }
    const auto is_own = [&](const PartPlace& place) { return setup.is_own(place.part); };
    // One with heat may touch a part that conducts. If not, it is refused later.
    if (groups.empty() && boundary.type == BoundaryType::wall && !boundary.heat &&
        std::ranges::all_of(boundary.parts, is_own)) {
      diagnostics.warnings.push_back(
          fmt::format("Wall {} touches no air, so it does nothing.", boundary.name));
    }
    if (role == Role::resting_wall) continue;
    double open_cells = 0;
    for (const std::vector<int>& group : groups) {
      const BoundaryValues& imposed = boundary_values.emplace_back(setup, levels, group, lists);
      open_cells += imposed.open_cells();
      if (role == Role::velocity) check_side_is_known(setup, imposed, voxels);
      warn_of_leaking_terrain(setup, imposed, diagnostics);
      if (role == Role::moving_wall) check_wall_slides(imposed, telling_time(setup.time), ranks, diagnostics);
      if (role == Role::pressure) check_reaches_air(setup, boundary, imposed.open_cells());
    }
    if (role != Role::moving_wall) check_reaches_air(setup, boundary, open_cells);
    if (role != Role::moving_wall && boundary.within) warn_if_covered(setup, levels, index, diagnostics);
  }
  return boundary_values;
}

std::vector<Index> check_ways_out(const Setup& setup, const VoxelLevels& levels,
                                  const std::vector<BoundaryValues>& boundary_values, double horizon) {
  const Ranks& ranks = levels.front().block.ranks;
  const auto bodies_at = [&](Role role) {
    std::set<Index> mine;
    for (const BoundaryValues& imposed : boundary_values) {
      if (imposed.role() != role) continue;
      for (const BoundaryPoint& site : imposed.sites()) mine.insert(region_at(levels, site));
    }
    return ranks.united(mine);
  };
  std::set<Index> sealed = bodies_at(Role::velocity);
  for (const Index vented : bodies_at(Role::pressure)) sealed.erase(vented);

  for (const Index region : sealed) {
    std::vector<bool> is_inlet;
    std::string name;
    bool varies = false;
    for (const BoundaryValues& imposed : boundary_values) {
      is_inlet.push_back(blows_into(imposed, levels, region));
      if (is_inlet.back()) name = imposed.boundary().name;
      varies = varies || (is_inlet.back() && imposed.varies_in_time());
    }
    const SealedFlows flows(boundary_values, levels, region);
    Totals worst{};
    for (const double time : times_up_to(varies ? horizon : 0, varies ? 24 : 0)) {
      std::vector<BoundaryValues::Term> terms(boundary_values.size());
      for (std::size_t i = 0; i < terms.size(); ++i) {
        if (is_inlet[i]) terms[i] = boundary_values[i].at(time);
      }
      const Totals totals = flows.totals(terms);
      worst = {std::abs(totals.net) > std::abs(worst.net) ? totals.net : worst.net,
               std::max(worst.gross, totals.gross)};
    }
    if (std::abs(worst.net) <= 1e-3 * worst.gross) continue;
    throw SetupError(
        "boundaries." + name,
        fmt::format(
            "the set flows bring a net {:.4g} m3/s to the air at {}, which has no outlet of set pressure, "
            "so its pressure would run away. Add one or open a way to it, or make the flows cancel.{}",
            worst.net, setup.domain.place_text(place_of_region(setup.domain, region)),
            doubt_about_holes(setup, levels.front(), parts_bounding(levels, region))));
  }
  return {sealed.begin(), sealed.end()};
}

bool blows_into(const BoundaryValues& imposed, const VoxelLevels& levels, Index region) {
  return imposed.role() == Role::velocity &&
         levels.front().block.ranks.any(!links_in_region(imposed, levels, region).empty());
}

SealedFlows::SealedFlows(const std::vector<BoundaryValues>& boundary_values, const VoxelLevels& levels,
                         Index region)
    : ranks_(levels.front().block.ranks), cell_area_(levels.front().block.lattice.area()) {
  for (std::size_t i = 0; i < boundary_values.size(); ++i) {
    if (boundary_values[i].role() != Role::velocity) continue;
    for (const Index place : links_in_region(boundary_values[i], levels, region)) {
      links_.emplace_back(i, place);
      weights_.push_back(boundary_values[i].link_weights()[place]);
    }
  }
}

std::vector<double> SealedFlows::wall_terms(const std::vector<BoundaryValues::Term>& terms) const {
  std::vector<double> values;
  for (const auto& [boundary, place] : links_) values.push_back(terms[boundary].links[place]);
  return values;
}

Totals SealedFlows::totals(const std::vector<BoundaryValues::Term>& terms) const {
  std::vector<double> flows = wall_terms(terms);
  for (std::size_t i = 0; i < flows.size(); ++i) flows[i] *= -cell_area_ * weights_[i];
  return exact_totals(flows, ranks_);
}

void SealedFlows::cancel(std::vector<BoundaryValues::Term>& terms) const {
  std::vector<double> values = wall_terms(terms);
  balance(values, weights_, 0, ranks_);
  for (std::size_t i = 0; const auto& [boundary, place] : links_) terms[boundary].links[place] = values[i++];
}

}  // namespace lbm
