#include "solver/monitors/scalar_budgets.hpp"

#include "solver/base/parallel.hpp"
#include "solver/scalars/transport.hpp"

namespace lbm {
namespace {

/// Over all levels, in cells of the coarsest.
Transport::Totals totals_of(const Simulation& simulation, int scalar, bool of_means) {
  Transport::Totals all{0, 0, INFINITY, -INFINITY};
  for (const Level* level : simulation.levels_with_air()) {
    const Transport::Totals own = level->find<Transport>()->measure(scalar, of_means);
    const double share = level->block().lattice.volume_share();
    all = {all.value + share * own.value, all.amount + share * own.amount, std::min(all.lowest, own.lowest),
           std::max(all.highest, own.highest)};
  }
  return all;
}

double mean_of(const Simulation& simulation, int scalar, const Transport::Totals& totals) {
  return simulation.setup().scalars[scalar].ambient + totals.value / simulation.air_cells();
}

/// A turning grid's conditions are decay and walls, each a piece of one of the resting grid's.
void add_turning_walls(const Simulation& simulation, const TurningGrid& grid,
                       std::vector<ScalarBudget>& budgets) {
  const auto surface_of = [](const Simulation& owner, const ScalarCondition& wall) {
    return wall.patch < 0 ? -1 : owner.voxels().patches()[wall.patch].surface;
  };
  const std::vector<ScalarCondition>& resting = simulation.conditions();
  const std::vector<ScalarBudget> own = read_budgets(grid.simulation());
  for (std::size_t n = 0; const ScalarCondition& wall : grid.simulation().conditions()) {
    const auto same = std::ranges::find_if(resting, [&](const ScalarCondition& other) {
      return other.zone < 0 &&
             other.boundary == (wall.boundary < 0 ? -1 : grid.resting_boundary(wall.boundary)) &&
             surface_of(simulation, other) == surface_of(grid.simulation(), wall);
    });
    for (std::size_t scalar = 0; scalar < own.size(); ++scalar) {
      ScalarBudget::Entry& entry = budgets[scalar].entries[same - resting.begin()];
      entry.total += own[scalar].entries[n].total;
      entry.rate += own[scalar].entries[n].rate;
    }
    ++n;
  }
}

}  // namespace

std::vector<ScalarBudget> read_budgets(Simulation& simulation) {
  const Setup& setup = simulation.setup();
  std::vector<ScalarBudget> budgets;
  if (setup.scalars.empty()) return budgets;
  std::vector<ConditionBudget> all;
  for (const Level& level : simulation.levels())
    all = joined<ConditionBudget>({all, level.find<Transport>()->condition_budgets()});
  const Index conditions = std::ssize(simulation.conditions());
  const LevelBudgets by_level{all.data(), conditions * std::ssize(setup.scalars), setup.level_count()};
  for (int scalar = 0; scalar < std::ssize(setup.scalars); ++scalar) {
    const double ambient = setup.scalars[scalar].ambient;
    const double per_volume = setup.is_temperature(scalar) ? setup.fluid.heat_capacity() : 1;
    const Transport::Totals totals = totals_of(simulation, scalar, false);
    ScalarBudget& budget = budgets.emplace_back(
        ScalarBudget{mean_of(simulation, scalar, totals), ambient + totals.lowest, ambient + totals.highest,
                     simulation.units().volume() * per_volume * totals.amount});
    for (Index number = scalar * conditions; number < (scalar + 1) * conditions; ++number) {
      ScalarBudget::Entry& entry =
          budget.entries.emplace_back(ScalarBudget::Entry{.value = ambient + by_level.value(number)});
      for (const Level& level : simulation.levels()) {
        const Units& units = level.units();
        const double longest_step = std::ldexp(simulation.schedule().time_step, -level.number());
        const ConditionBudget& own = all[level.number() * by_level.stride + number];
        entry.total += units.volume() * per_volume * own.total;
        entry.rate += units.volume() * per_volume * own.rate / longest_step;
        entry.volume += units.volume() * own.mass;
        entry.volume_time += units.volume() * longest_step * own.mass_steps;
        entry.volume_out += units.volume() * own.mass_out;
      }
    }
  }
  for (const TurningGrid& grid : simulation.turning_grids()) add_turning_walls(simulation, grid, budgets);
  return budgets;
}

double scalar_time(const Simulation& simulation) {
  const Index step = simulation.step();
  return simulation.schedule().time_at(step - step % simulation.schedule().transport_steps);
}

double carrying_volume(const Simulation& simulation) {
  double volume = simulation.air_volume();
  for (const Level* level : simulation.levels_with_air())
    volume += level->units().volume() * level->find<Transport>()->mass_excess();
  return volume;
}

double mean_over_air(Simulation& simulation, int scalar, bool of_means) {
  return mean_of(simulation, scalar, totals_of(simulation, scalar, of_means));
}

}  // namespace lbm
