#include "solver/scalars/heat_expectations.hpp"

#include <cmath>

#include "solver/sampling.hpp"

namespace lbm {
namespace {

/// What the agents do to the temperature. Powers are in K m3/s.
struct HeatBudget {
  Range temperatures;
  /// The most that a unit warms or cools the air that it recirculates.
  double jump = 0;
  double heating = 0, cooling = 0, recirculated = 0;
  /// The power that leaves for each degree, in m3/s.
  double loss = 0;
};

HeatBudget heat_budget(const Setup& setup, const Forcing& forcing, double horizon) {
  // W/(m2 K), of free convection indoors.
  constexpr double usual_film = 3;
  const std::vector<Agent>& agents = forcing.agents.all;
  HeatBudget budget{initial_range(setup, forcing.voxels, 0)};
  for (int number = 0; number < std::ssize(agents); ++number) {
    const Agent& agent = agents[number];
    const Action action = action_of(setup, agents, number, 0);
    if (action.kind == Effect::Kind::none) continue;
    const Range range = range_of(action.value, agent.points, horizon, forcing.voxels.block.ranks);
    if (action.kind == Effect::Kind::source) {
      budget.heating += action.factor * std::max(0.0, range.highest);
      budget.cooling += action.factor * std::max(0.0, -range.lowest);
    } else if (action.intake >= 0) {
      budget.jump = std::max(budget.jump, range.farthest_from(0));
      budget.recirculated += agent.flow_rate * (range.lowest + range.highest) / 2;
    } else {
      budget.temperatures.take_in(range.lowest);
      budget.temperatures.take_in(range.highest);
      budget.loss += action.kind == Effect::Kind::film ? usual_film * agent.area / setup.fluid.heat_capacity()
                                                       : action.conductance + std::max(0.0, agent.flow_rate);
    }
  }
  return budget;
}

}  // namespace

Range initial_range(const Setup& setup, const Voxels& voxels, int scalar) {
  const Profile profile = setup.initial_value(scalar);
  return range_of(profile, profile.varies_in_space() ? some_air_points(setup, voxels) : std::vector<Vec3>{},
                  0, voxels.block.ranks);
}

void expect_buoyancy(const Setup& setup, const Forcing& forcing, double horizon, Expectations& expected) {
  if (!setup.heat || length(setup.heat->lift()) == 0) return;
  const double lift = length(setup.heat->lift());
  const double ambient = setup.scalars.front().ambient;
  double height = 0;
  for (int axis = 0; axis < 3; ++axis)
    height += std::abs(setup.heat->lift()[axis]) / lift * setup.domain.size()[axis];

  HeatBudget budget = heat_budget(setup, forcing, horizon);
  const double net = std::abs(budget.heating - budget.cooling + budget.recirculated);
  Index outlet_cells = 0;
  for (const Drive& drive : forcing.drives)
    outlet_cells += drive.role() == Role::pressure ? drive.open_cells() : 0;
  if (outlet_cells > 0) {
    budget.temperatures.take_in(ambient);
    // The air enters through one half of the outlets and leaves through the other.
    const double area = static_cast<double>(outlet_cells) * std::pow(setup.domain.cell_size, 2) / 2;
    const double draught = std::cbrt(lift * net * height / area);
    if (budget.loss < area * draught) expected.squeezed_speed.raise(draught, "the stack effect");
    budget.loss += area * draught;
  }
  const double volume = static_cast<double>(forcing.voxels.air_cells) * std::pow(setup.domain.cell_size, 3);
  const double drift = net == 0 ? 0 : net * std::min(horizon / volume, 1 / budget.loss);

  expected.speed.raise(std::sqrt(lift * (budget.temperatures.size() + budget.jump) * height), "buoyancy");
  expected.speed.raise(4 * std::cbrt(lift * std::max(budget.heating, budget.cooling) / height),
                       "warm or cold plumes");
  expected.pressure.raise(setup.fluid.density * lift *
                              (budget.temperatures.farthest_from(ambient) + budget.jump + drift) * height,
                          "the weight of air that is not at the reference temperature");
}

}  // namespace lbm
