#include "solver/boundaries/drives.hpp"

#include <numbers>
#include <set>

#include <fmt/core.h>

#include "solver/ranks/exact_total.hpp"
#include "solver/sampling.hpp"

namespace lbm {
namespace {

void check_side_is_known(const Drive& drive, const Voxels& voxels) {
  std::array<Index, 2> sides{};
  for (const Site& site : drive.sites()) {
    if (!voxels.patches().is_on_sheet(site.hit) || moving_axes(site.direction) != 1) continue;
    const Mesh& mesh = voxels.surfaces()[site.hit.surface - face_count].mesh();
    ++sides[dot(area_vector(mesh.triangle(site.hit.triangle)), site.hit.normal) > 0 ? 1 : 0];
  }
  sides = voxels.block.ranks.sum(sides);
  // Some links always reach round an edge.
  if (drive.boundary().type != BoundaryType::inlet || drive.boundary().direction ||
      3 * std::min(sides[0], sides[1]) <= std::max(sides[0], sides[1]))
    return;
  throw SetupError(
      "boundaries." + drive.boundary().name,
      "this lies on a sheet with air on both sides. Add a `direction`, to say on which it blows; or, if "
      "the air is on one side only, name a point of it in `domain.air_at`.");
}

/// One within the run at which a formula is unlikely to be zero by chance. A count of steps gives no length
/// yet.
double telling_time(const Timing& time) {
  return time.end.value_or(time.steps > 0 ? 1e-6 : 0) / std::numbers::phi;
}

void check_wall_slides(const Drive& drive, double time, const Ranks& ranks, Remarks& remarks) {
  const std::vector<Vec3> velocities = drive.velocities(time);
  const std::string& name = drive.boundary().name;
  std::array<Index, 2> counts{0, std::ssize(velocities)};
  for (std::size_t i = 0; i < velocities.size(); ++i) {
    const Hit& hit = drive.sites()[i].hit;
    const double sine = std::abs(dot(velocities[i], hit.normal)) / length(velocities[i]);
    counts[0] += sine > 0.5 ? 1 : 0;
    if (hit.surface >= face_count || !(sine > 1e-6)) continue;
    throw SetupError(
        "boundaries." + name + (drive.boundary().rotation ? ".rotation" : ".velocity"),
        fmt::format(
            "a wall can only slide along {}. Leave it no {} component, or use `type: inlet` to blow air "
            "through the face.",
            face_names[hit.surface], face_names[hit.surface].front()));
  }
  counts = ranks.sum(counts);
  if (10 * counts[0] <= counts[1]) return;
  remarks.warnings.push_back(
      fmt::format("Wall {} moves across its own surface in places. Parts stay where they are, so only "
                  "the motion along the surface acts.",
                  name));
}

void check_reaches_air(const Setup& setup, const BoundaryCondition& boundary, Index open_cells) {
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

}  // namespace

std::vector<Drive> make_drives(const Setup& setup, const Voxels& voxels, const LinkList& list,
                               Remarks& remarks) {
  const Patches& patches = voxels.patches();
  const Ranks& ranks = voxels.block.ranks;
  std::vector<Index> link_counts(patches.count());
  for (const CutLink& link : list.links) ++link_counts[link.patch];
  ranks.add_up(std::span(link_counts));

  std::vector<Drive> drives;
  for (int index = 0; index < std::ssize(setup.boundaries); ++index) {
    const BoundaryCondition& boundary = setup.boundaries[index];
    const Role role = role_of(boundary);
    std::vector<std::vector<int>> groups;
    for (int patch = 0; patch < patches.count(); ++patch) {
      if (patches[patch].boundary != index || link_counts[patch] == 0) continue;
      if (groups.empty() || role != Role::velocity) groups.emplace_back();
      groups.back().push_back(patch);
    }
    if (groups.empty() && boundary.type == BoundaryType::wall) {
      remarks.warnings.push_back(fmt::format("Wall {} touches no air, so it does nothing.", boundary.name));
    }
    if (role == Role::resting_wall) continue;
    Index open_cells = 0;
    for (const std::vector<int>& group : groups) {
      const Drive& drive = drives.emplace_back(setup, voxels, group, list);
      open_cells += drive.open_cells();
      if (role == Role::velocity) check_side_is_known(drive, voxels);
      if (role == Role::moving_wall) check_wall_slides(drive, telling_time(setup.time), ranks, remarks);
      if (role == Role::pressure) check_reaches_air(setup, boundary, drive.open_cells());
    }
    if (role != Role::moving_wall) check_reaches_air(setup, boundary, open_cells);
  }
  return drives;
}

Drive::Term extremes(const Drive& drive, double horizon) {
  Drive::Term most{.lowest_pressure = Bounds::far, .highest_pressure = -Bounds::far};
  const auto take_in = [&](const Drive::Term& term) {
    if (std::abs(term.total) > std::abs(most.total)) most.total = term.total;
    most.largest_speed = std::max(most.largest_speed, term.largest_speed);
    most.lowest_pressure = std::min(most.lowest_pressure, term.lowest_pressure);
    most.highest_pressure = std::max(most.highest_pressure, term.highest_pressure);
  };
  if (!drive.is_separable()) {
    for (const double time : times_up_to(horizon, 24)) take_in(drive.at(time));
    return most;
  }
  Drive::Term steady = drive.steady_term();
  steady.links = {};
  const std::vector<Drive::Term> units = drive.unit_terms();
  for (const Vec3& factors : drive.factors(times_up_to(horizon, units.empty() ? 0 : 4096))) {
    Drive::Term term = steady;
    for (std::size_t n = 0; n < units.size(); ++n) {
      term.total += factors[n] * units[n].total;
      term.largest_speed = std::hypot(term.largest_speed, factors[n] * units[n].largest_speed);
      term.lowest_pressure = term.highest_pressure = term.total;
    }
    take_in(term);
  }
  return most;
}

std::vector<Index> check_ways_out(const Setup& setup, const Voxels& voxels, const std::vector<Drive>& drives,
                                  double horizon) {
  const Ranks& ranks = voxels.block.ranks;
  const auto bodies_at = [&](Role role) {
    std::set<Index> mine;
    for (const Drive& drive : drives) {
      if (drive.role() != role) continue;
      for (const Site& site : drive.sites()) mine.insert(voxels.filling_at(site.cell).body);
    }
    return ranks.united(mine);
  };
  std::set<Index> sealed = bodies_at(Role::velocity);
  for (const Index vented : bodies_at(Role::pressure)) sealed.erase(vented);

  std::vector<Index> steady_bodies;
  for (const Index body : sealed) {
    std::vector<const Drive*> inlets;
    for (const Drive& drive : drives) {
      if (drive.role() == Role::velocity && ranks.any(!links_in_body(drive, voxels, body).empty()))
        inlets.push_back(&drive);
    }
    const bool varies =
        std::any_of(inlets.begin(), inlets.end(), [](const Drive* inlet) { return inlet->changes(); });
    if (!varies) steady_bodies.push_back(body);
    for (const double time : times_up_to(varies ? horizon : 0, varies ? 24 : 0)) {
      std::vector<double> flows;
      for (const Drive* inlet : inlets) {
        const Drive::Term term = inlet->at(time);
        for (const Index place : links_in_body(*inlet, voxels, body))
          flows.push_back(-term.links[place] * std::pow(setup.domain.cell_size, 2));
      }
      // Steady flows are made to cancel, which forgives numbers that were rounded.
      const Totals totals = exact_totals(flows, ranks);
      if (std::abs(totals.net) <= (varies ? 1e-6 : 1e-3) * totals.gross) continue;
      throw SetupError(
          "boundaries." + inlets.back()->boundary().name,
          fmt::format(
              "the set flows bring a net {:.4g} m3/s to the air at {}, which has no outlet of set pressure, "
              "so its pressure would run away. Add one or open a way to it, or make the flows cancel.",
              totals.net, setup.domain.place_text(setup.domain.centre(voxels.block.whole.box().cell(body)))));
    }
  }
  return steady_bodies;
}

std::vector<Index> links_in_body(const Drive& drive, const Voxels& voxels, Index body) {
  std::set<Index> places;
  for (std::size_t site = 0; site < drive.sites().size(); ++site) {
    if (drive.place_of(site) >= 0 && voxels.filling_at(drive.sites()[site].cell).body == body)
      places.insert(drive.place_of(site));
  }
  return {places.begin(), places.end()};
}

}  // namespace lbm
