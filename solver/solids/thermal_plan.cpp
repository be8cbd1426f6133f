#include "solver/solids/thermal_plan.hpp"

#include <bit>

#include "solver/solids/conducting_parts.hpp"
#include "solver/solids/contacts.hpp"

namespace lbm {
namespace {

/// Whether the solids find a wall's temperature. If not, the air is given it, or all of the wall's heat.
bool is_coupled(const Setup& setup, const Patches::Patch& patch, const WallCoupling& coupling) {
  if (patch.surface < face_count ? setup.grid().sides[patch.surface] != Side::closed
                                 : !setup.is_own(patch.surface - face_count))
    return false;
  const bool is_anyway = setup.has_radiation() || setup.conductor_at(patch.surface) != nullptr;
  if (patch.boundary == Patches::no_boundary) return is_anyway;
  const BoundaryCondition& boundary = setup.boundaries[patch.boundary];
  if (boundary.type != BoundaryType::wall) return false;
  if (!boundary.heat) return is_anyway;
  return boundary.heat->kind != WallHeat::Kind::temperature &&
         (is_anyway || has_layers(boundary) ||
          (boundary.heat->kind == WallHeat::Kind::power && coupling.touches_conductor[patch.boundary]));
}

}  // namespace

std::optional<Weights> ThermalPlan::weights_at(const Vec3& point) const {
  for (const int part : matter.parts_round(point)) {
    const auto grid = grids.find(part);
    if (grid != grids.end() && grid->second.bounds().contains(point) && matter.is_of(part, point))
      return grid->second.weights_at(point);
  }
  return std::nullopt;
}

void ThermalPlan::add_wall_supply(const BoundaryCondition& wall, const Vec3& point, double area,
                                  Weights nodes, double contact) {
  const WallHeat& heat = wall.heat.value();
  const double conductance = heat.is_source() ? 0
                             : heat.kind == WallHeat::Kind::temperature
                                 ? contact
                                 : area * heat.conductance_to_outside();
  const std::string key = "boundaries." + wall.name + "." + heat.key();
  supplies.try_emplace(key, Supply{wall.name, key, heat.value, !heat.is_source()})
      .first->second.add(point, network.add_link(std::move(nodes), conductance),
                         heat.is_source() ? area : conductance);
}

void ThermalPlan::set_initial_temperatures(const Setup& setup, const Block& block,
                                           const std::optional<Profile>& given, const std::string& key,
                                           std::span<const int> nodes, std::span<const Vec3> points) {
  // A rank knows an earlier run's air only in its own block.
  std::vector<std::size_t> own;
  std::vector<Vec3> places;
  for (std::size_t i = 0; i < points.size(); ++i) {
    if (!block.own_in_whole().holds(block.lattice.nearest_cell(points[i]))) continue;
    own.push_back(i);
    places.push_back(points[i]);
  }
  const std::vector<double> values =
      finite_values(given.value_or(setup.initial_value(0)), places, given ? key : "initial.temperature");
  std::vector<Word> bits(points.size());
  for (std::size_t n = 0; n < own.size(); ++n) bits[own[n]] = std::bit_cast<Word>(values[n]);
  block.ranks.add_up(std::span(bits));
  initial_temperatures.resize(network.node_count());
  for (std::size_t i = 0; i < nodes.size(); ++i)
    initial_temperatures[nodes[i]] = std::bit_cast<double>(bits[i]);
}

std::unique_ptr<ThermalPlan> plan_solids(const Setup& setup, const VoxelLevels& levels) {
  const auto conducts = [](const Part& part) { return part.conductor.has_value(); };
  if (!setup.has_radiation() && std::ranges::none_of(setup.parts, conducts) &&
      std::ranges::none_of(setup.boundaries, has_layers))
    return nullptr;
  const Geometry& geometry = *levels.front().geometry;
  auto plan = std::make_unique<ThermalPlan>(ThermalPlan{{setup, geometry}});
  plan->coupling.touches_conductor.resize(setup.boundaries.size());
  add_conducting_parts(setup, levels, *plan);
  add_contacts(setup, geometry, *plan);
  for (int patch = 0; patch < geometry.patches.count(); ++patch)
    plan->coupling.is_coupled.push_back(is_coupled(setup, geometry.patches[patch], plan->coupling));
  return plan;
}

}  // namespace lbm
