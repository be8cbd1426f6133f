#include "solver/solids/layered_walls.hpp"

namespace lbm {
namespace {

/// Thinner ones, which grow from a hundredth of the wall at the air to a tenth of it. In a steady state the
/// layers are exact as they are.
std::vector<Layer> sublayers(const std::vector<Layer>& layers) {
  double total = 0;
  for (const Layer& layer : layers) total += layer.thickness;
  std::vector<Layer> all;
  double depth = 0;
  for (const auto& [thickness, material] : layers) {
    for (double left = thickness; left > 0;) {
      const double wanted = std::min({total / 100 + 0.4 * depth, total / 10, thickness / 2});
      all.push_back({left < 1.5 * wanted ? left : wanted, material});
      left -= all.back().thickness;
      depth += all.back().thickness;
    }
  }
  return all;
}

}  // namespace

void add_layered_wall(const Setup& setup, const Voxels& voxels, int patch, std::span<const int> elements,
                      ThermalPlan& plan) {
  const auto [surface, boundary, role] = voxels.patches()[patch];
  BoundaryCondition outside{.name = setup.boundaries[boundary].name, .heat = setup.boundaries[boundary].heat};
  WallHeat& heat = outside.heat.value();
  const bool is_steady = setup.heat.value().are_solids_steady;
  // That leaves it only its outer film.
  const std::vector<Layer> given = std::exchange(heat.layers, {});
  const std::vector<Layer> layers = is_steady ? given : sublayers(given);

  Network& network = plan.network;
  SolidBody& body = plan.bodies.emplace_back(SolidBody{surface, boundary});
  std::vector<int> nodes;
  std::vector<Vec3> points;
  for (const int number : elements) {
    WallElement& element = plan.elements[number];
    const int aggregate = network.aggregate_count++;
    const auto add_node = [&] {
      nodes.push_back(network.add_node(aggregate));
      points.push_back(element.point);
      body.volumes.emplace_back(nodes.back(), 0);
      body.places.push_back({{nodes.back(), 1}});
      return nodes.back();
    };
    const auto add_half = [&](const Layer& layer) {
      const double volume = element.area * layer.thickness / 2;
      body.volumes.back().second += volume;
      network.capacities.back() += is_steady ? 0 : volume * layer.material.heat_capacity();
    };
    element.nodes = {{add_node(), 1}};
    for (const Layer& layer : layers) {
      add_half(layer);
      const int inner = nodes.back();
      network.connect(inner, add_node(), element.area * layer.material.conductivity / layer.thickness);
      add_half(layer);
    }
    plan.add_wall_supply(outside, element.point, element.area, {{nodes.back(), 1}}, 0);
  }
  plan.set_initial_temperatures(setup, voxels.block, heat.initial_temperature,
                                "boundaries." + outside.name + ".initial_temperature", nodes, points);
}

}  // namespace lbm
