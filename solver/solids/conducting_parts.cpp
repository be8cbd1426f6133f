#include "solver/solids/conducting_parts.hpp"

#include "solver/solids/filling.hpp"

namespace lbm {
namespace {

/// That of the air's finest cells, or less for a small part; or more, to keep to so many nodes.
double spacing_for(const Setup& setup, const Surface& surface, const Bounds& bounds, double area,
                   double most_nodes) {
  const Cell ratio = setup.domain.ratio();
  Vec3 size = bounds.size();
  for (int axis = 0; axis < 3; ++axis) size[axis] = ratio[axis] == 1 ? 0 : size[axis];
  const auto nodes = [&](double spacing) {
    return std::min((size[0] / spacing + 1) * (size[1] / spacing + 1) * (size[2] / spacing + 1),
                    (surface.volume() / spacing + area) / (spacing * spacing));
  };
  double spacing = setup.finest_cell_size();
  if (length(size) > 0) spacing = std::min(spacing, std::ranges::max(size) / 16);
  while (nodes(spacing) > most_nodes) spacing *= 1.05;
  return spacing;
}

void add_filling(const Filling& filling, SolidGrid& grid, Network& network, SolidBody& body) {
  for (const auto& [element, points] : filling) {
    grid.add_material(element, points, network);
    const auto& heaviest = std::ranges::max(points, {}, &MaterialPoint::volume);
    body.places.push_back(grid.attach(grid.point_in(element, heaviest.place), network));
  }
}

void add_part(const Setup& setup, const Geometry& geometry, int part, double most_nodes, ThermalPlan& plan) {
  const std::string& name = setup.parts[part].name;
  const Conductor& conductor = setup.parts[part].conductor.value();
  const Surface& surface = geometry.surfaces[part];
  const Bounds bounds = surface.bounds().overlap(setup.domain.bounds());
  const auto refuse = [&] {
    throw SetupError(
        "geometry." + name + ".material",
        "none of this part's material lies in the domain: it is outside, within another part, or the "
        "volume of the air. Move it, or for a hollow part give the `thickness` of its wall.");
  };
  if (bounds.is_empty()) refuse();
  SolidGrid& grid = plan.grids
                        .try_emplace(part, setup.domain, bounds,
                                     spacing_for(setup, surface, bounds, plan.matter.area(part), most_nodes),
                                     conductor.material.conductivity, plan.matter.thickness(part))
                        .first->second;
  SolidBody& body = plan.bodies.emplace_back(SolidBody{surface_of_part(part), Patches::no_boundary});
  for (const Filling& filling : fill_bodies(setup, plan.matter, geometry.surfaces, part, grid))
    add_filling(filling, grid, plan.network, body);
  if (conductor.thickness)
    add_filling(fill_sheets(plan.matter, geometry, part, grid), grid, plan.network, body);

  double volume = 0;
  for (const auto& [corner, node] : grid.nodes()) {
    volume += node.volume;
    body.volumes.emplace_back(node.number, node.volume);
    if (node.volume > 0.999 * grid.element_volume()) body.places.push_back({{node.number, 1}});
    if (!setup.heat.value().are_solids_steady)
      plan.network.capacities[node.number] = conductor.material.heat_capacity() * node.volume;
  }
  if (volume == 0) refuse();
  if (conductor.power.is_zero()) return;
  Weights shares = body.volumes;
  for (auto& [node, share] : shares) share /= volume;
  const std::string key = "geometry." + name + ".power";
  plan.supplies.try_emplace(key, Supply{name, key, conductor.power, false})
      .first->second.add(bounds.centre(), plan.network.add_link(std::move(shares), 0), 1);
}

}  // namespace

void add_conducting_parts(const Setup& setup, const VoxelLevels& levels, ThermalPlan& plan) {
  // By name, so that the order of the case's keys cannot matter.
  std::map<std::string, int> parts;
  for (int part = 0; part < std::ssize(setup.parts); ++part) {
    if (setup.parts[part].conductor) parts[setup.parts[part].name] = part;
  }
  // The solids then take a small share of a step's time.
  const double nodes = std::clamp(active_cells_in(levels) / 50, 12e3, 2e5);
  for (const auto& [name, part] : parts)
    add_part(setup, *levels.front().geometry, part,
             std::max(1000.0, nodes / static_cast<double>(parts.size())), plan);
}

void start_conducting_parts(const Setup& setup, const Block& block, ThermalPlan& plan) {
  for (const auto& [part, grid] : plan.grids) {
    std::vector<int> nodes;
    std::vector<Vec3> points;
    for (const auto& [corner, node] : grid.nodes()) {
      nodes.push_back(node.number);
      points.push_back(node.centre);
    }
    plan.set_initial_temperatures(setup, block, setup.parts[part].conductor.value().initial_temperature,
                                  "geometry." + setup.parts[part].name + ".initial_temperature", nodes,
                                  points);
  }
}

}  // namespace lbm
