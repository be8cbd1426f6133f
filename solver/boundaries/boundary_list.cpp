#include "solver/boundaries/boundary_list.hpp"

#include <fmt/format.h>

namespace lbm {
namespace {

int add_outlet(const Setup& setup, const Voxels& voxels, const BoundaryValues& imposed, const Units& units,
               std::vector<LinkList>& lists, BoundaryControls& list) {
  const int number = static_cast<int>(list.outlets.size());
  if (number == CutLink::most_outlets)
    throw SetupError("boundaries", fmt::format("there can be up to {} outlets. Join some.", number));
  const double density = imposed.at(0).total / units.pressure_per_density();
  const bool is_opening = imposed.boundary().type == BoundaryType::opening;
  const std::optional<double>& coefficient = imposed.boundary().discharge_coefficient;
  const double orifice_cells = coefficient.value_or(0) * imposed.true_area() / setup.domain.lattice().area();
  list.outlets.push_back({.cell_count = imposed.open_cells(),
                          .area = imposed.link_area(),
                          .is_opening = is_opening,
                          .entry_loss = is_opening ? 1.0F : 2.0F,
                          .orifice = orifice_cells > 0 ? 1.5 / (orifice_cells * orifice_cells) : 0,
                          .set_density = density,
                          .density = density});
  list.outlet_names.push_back(imposed.boundary().name + " at " +
                              setup.surface_name(voxels.patches()[imposed.first_patch()].surface));
  for (const BoundaryPoint& site : imposed.sites()) {
    CutLink& link = lists[site.hit.level].links[site.link];
    link.make_outlet(number, link.outlet_face());
  }
  return number;
}

/// By its place among a boundary's links.
CutLink& link_at(std::vector<LinkList>& lists, const BoundaryValues& imposed, Index place) {
  const auto level =
      std::ranges::upper_bound(imposed.level_starts(), place) - imposed.level_starts().begin() - 1;
  return lists[level].links[imposed.links()[place]];
}

/// Those that must be entered in the table together, by name: each that varies alone, but all inlets of
/// sealed air if one of them does. Those come first, under no name.
std::map<std::string, std::vector<std::size_t>> varying_groups(
    const std::vector<BoundaryValues>& boundary_values, const VoxelLevels& levels,
    const std::vector<Index>& sealed) {
  std::map<std::string, std::vector<std::size_t>> groups;
  std::map<std::string, std::size_t> of_sealed_air;
  bool does_any_change = false;
  for (std::size_t i = 0; i < boundary_values.size(); ++i) {
    const BoundaryValues& imposed = boundary_values[i];
    if (std::ranges::any_of(sealed, [&](Index region) { return blows_into(imposed, levels, region); })) {
      of_sealed_air[imposed.boundary().name] = i;
      does_any_change = does_any_change || imposed.changes();
    } else if (imposed.changes()) {
      groups[fmt::format("{} {}", imposed.boundary().name,
                         levels.front().patches()[imposed.first_patch()].surface)] = {i};
    }
  }
  for (const auto& [name, i] : of_sealed_air) {
    if (does_any_change) groups[""].push_back(i);
  }
  return groups;
}

}  // namespace

BoundaryControls impose_boundary_values(const Setup& setup, const VoxelLevels& levels,
                                        std::vector<LinkList>& lists,
                                        std::vector<BoundaryValues> boundary_values, const Units& units,
                                        TimeTable& time_table) {
  const std::vector<Index> sealed = check_ways_out(setup, levels, boundary_values, time_table.horizon());
  BoundaryControls controls;
  for (const LinkList& list : lists) {
    const auto is_at_outlet = [](const BoundaryCell& cell) { return cell.outlet != 0; };
    controls.has_outlets.push_back(
        levels.front().block.ranks.any(std::ranges::any_of(list.cells, is_at_outlet)));
  }
  const auto groups = varying_groups(boundary_values, levels, sealed);
  std::vector<BoundaryValues::Term> terms;
  for (const BoundaryValues& imposed : boundary_values) terms.push_back(imposed.at(0));
  for (const Index region : sealed) SealedFlows(boundary_values, levels, region).cancel(terms);
  for (const auto& [name, members] : groups) {
    for (const std::size_t i : members) terms[i] = {};
  }

  // The order of the case's keys must not change a sum.
  ExactSum inflow;
  std::vector<int> outlets;
  for (const BoundaryValues& imposed : boundary_values) {
    const BoundaryValues::Term& term = terms[outlets.size()];
    outlets.push_back(imposed.role() == Role::pressure
                          ? add_outlet(setup, levels.front(), imposed, units, lists, controls)
                          : -1);
    const std::vector<float> scaled = in_lattice_units(term, imposed.role(), units);
    for (Index i = 0; i < std::ssize(term.links); ++i) link_at(lists, imposed, i).wall_term = scaled[i];
    if (imposed.role() == Role::velocity) inflow.add(term.total / units.flow_rate());
  }
  controls.inflow = inflow.value();

  for (const auto& [name, members] : groups) {
    std::vector<BoundaryValues> moved;
    for (const std::size_t i : members) moved.push_back(std::move(boundary_values[i]));
    const Role role = moved.front().role();
    for (VaryingBoundary& each : tabulate(std::move(moved), name.empty() ? sealed : std::vector<Index>{},
                                          levels, units, controls.control_level(), time_table)) {
      if (role == Role::pressure) controls.outlets[outlets[members.front()]].signal = each.total;
      // True sound must travel to the outlets.
      if (role == Role::velocity && !setup.fluid.sound_speed) controls.varying_inflows.push_back(each.total);
      controls.varying.push_back(std::move(each));
    }
  }
  return controls;
}

}  // namespace lbm
