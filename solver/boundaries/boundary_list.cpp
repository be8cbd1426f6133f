#include "solver/boundaries/boundary_list.hpp"

#include <fmt/core.h>

#include "solver/boundaries/gusts.hpp"

namespace lbm {
namespace {

VaryingDrive::Term in_lattice_units(const Drive::Term& term, Role role, const Units& units) {
  const bool is_outlet = role == Role::pressure;
  const double per_drive = 1 / (is_outlet ? units.pressure_per_density() : units.speed());
  VaryingDrive::Term scaled{std::vector<float>(term.links.size()),
                            term.total / (is_outlet ? units.pressure_per_density() : units.flow_rate())};
  std::transform(term.links.begin(), term.links.end(), scaled.links.begin(),
                 [&](double drive) { return static_cast<float>(per_drive * drive); });
  return scaled;
}

/// Steps may lie a little past the end, where a formula need not hold.
template <class Evaluate>
auto forgiving_past(double horizon, const Evaluate& evaluate) {
  try {
    return evaluate(Bounds::far);
  } catch (const SetupError&) {
    return evaluate(horizon);
  }
}

VaryingDrive varying(const Setup& setup, const Voxels& voxels, Drive moved, int outlet, const Units& units,
                     double horizon) {
  const auto drive = std::make_shared<const Drive>(std::move(moved));
  VaryingDrive result{drive->links(), outlet};
  const auto& turbulence = drive->boundary().turbulence;
  if (!drive->is_separable() || turbulence) {
    const auto gusts =
        turbulence ? std::make_shared<Gusts>(*drive, *turbulence, setup.domain, voxels, horizon, units.time)
                   : nullptr;
    result.knot = [=](Index step) {
      double time = static_cast<double>(step) * units.time;
      if (time > horizon && !drive->holds_at(time)) time = horizon;
      return in_lattice_units(gusts ? gusts->at(time) : drive->at(time), drive->role(), units);
    };
    return result;
  }
  result.terms.push_back(in_lattice_units(drive->steady_term(), drive->role(), units));
  for (const Drive::Term& term : drive->unit_terms())
    result.terms.push_back(in_lattice_units(term, drive->role(), units));
  result.factors = [=](Index first_step, Index count) {
    return forgiving_past(horizon, [&](double latest) {
      std::vector<double> times;
      for (Index step = first_step; step < first_step + count; ++step)
        times.push_back(std::min(latest, static_cast<double>(step) * units.time));
      return drive->factors(times);
    });
  };
  return result;
}

int add_outlet(const Setup& setup, const Voxels& voxels, const Drive& drive, const Units& units,
               BoundaryList& list) {
  const int number = static_cast<int>(list.outlets.size());
  if (number == CutLink::most_outlets)
    throw SetupError("boundaries", fmt::format("there can be up to {} outlets. Join some.", number));
  const double density = drive.at(0).total / units.pressure_per_density();
  list.outlets.push_back({.cell_count = drive.open_cells(),
                          .is_opening = drive.boundary().type == BoundaryType::opening,
                          .is_doorway = drive.boundary().type == BoundaryType::opening && setup.heat,
                          .set_density = density,
                          .density = density});
  list.outlet_names.push_back(drive.boundary().name + " at " +
                              setup.surface_name(voxels.patches()[drive.first_patch()].surface));
  for (const Site& site : drive.sites())
    list.links[site.link].make_outlet(number, list.links[site.link].outlet_face());
  return number;
}

/// Takes the last rounding out of set flows that are meant to cancel.
void cancel_flows(const Voxels& voxels, const std::vector<Drive>& drives, Index body,
                  std::vector<CutLink>& links) {
  std::vector<Index> numbers;
  std::vector<double> values;
  for (const Drive& drive : drives) {
    if (drive.role() != Role::velocity) continue;
    for (const Index place : links_in_body(drive, voxels, body))
      values.push_back(links[numbers.emplace_back(drive.links()[place])].drive);
  }
  balance(values, 0, voxels.block.ranks);
  for (std::size_t i = 0; i < numbers.size(); ++i) links[numbers[i]].drive = static_cast<float>(values[i]);
}

}  // namespace

BoundaryList list_boundary(const Setup& setup, const Voxels& voxels, LinkList links,
                           std::vector<Drive> drives, const Units& units, double horizon) {
  const std::vector<Index> sealed_bodies = check_ways_out(setup, voxels, drives, horizon);
  BoundaryList list{std::move(links.cells), std::move(links.links)};
  // The order of the case's keys must not change a sum.
  ExactSum inflow;
  std::vector<int> outlets;
  for (const Drive& drive : drives) {
    outlets.push_back(drive.role() == Role::pressure ? add_outlet(setup, voxels, drive, units, list) : -1);
    if (drive.changes()) continue;
    const VaryingDrive::Term term = in_lattice_units(drive.steady_term(), drive.role(), units);
    for (std::size_t i = 0; i < term.links.size(); ++i) list.links[drive.links()[i]].drive = term.links[i];
    if (drive.role() == Role::velocity) inflow.add(term.total);
  }
  list.inflow = inflow.value();
  for (const Index body : sealed_bodies) cancel_flows(voxels, drives, body, list.links);
  std::multimap<std::string, std::size_t> changing;
  for (std::size_t i = 0; i < drives.size(); ++i) {
    if (drives[i].changes()) changing.emplace(drives[i].boundary().name, i);
  }
  for (const auto& [name, i] : changing)
    list.varying.push_back(varying(setup, voxels, std::move(drives[i]), outlets[i], units, horizon));
  return list;
}

}  // namespace lbm
