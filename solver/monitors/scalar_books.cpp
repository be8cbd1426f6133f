#include "solver/monitors/scalar_books.hpp"

namespace lbm {
namespace {

Transport::Totals totals_over_air(const Simulation& simulation, int scalar, bool of_means) {
  const Flow& flow = simulation.flow();
  return flow.transport().measure(flow.field(), Selection::of(simulation.block().own), scalar, of_means);
}

double mean_of(const Simulation& simulation, int scalar, const Transport::Totals& totals) {
  return simulation.setup().scalars[scalar].ambient +
         totals.value / static_cast<double>(simulation.voxels().air_cells);
}

}  // namespace

std::vector<ScalarBook> read_books(Simulation& simulation) {
  const Setup& setup = simulation.setup();
  const Units& units = simulation.units();
  std::vector<ScalarBook> books;
  if (setup.scalars.empty()) return books;
  const std::vector<Account> accounts = simulation.flow().transport().accounts();
  auto account = accounts.begin();
  for (int scalar = 0; scalar < std::ssize(setup.scalars); ++scalar) {
    const double ambient = setup.scalars[scalar].ambient;
    const double unit = units.volume() * (setup.is_temperature(scalar) ? setup.fluid.heat_capacity() : 1);
    const Transport::Totals totals = totals_over_air(simulation, scalar, false);
    ScalarBook& book =
        books.emplace_back(ScalarBook{mean_of(simulation, scalar, totals), ambient + totals.lowest,
                                      ambient + totals.highest, unit * totals.amount});
    for (; book.entries.size() < simulation.agents().size(); ++account) {
      book.entries.push_back({unit * account->total, unit * account->rate / units.time,
                              ambient + account->value, units.volume() * account->mass,
                              units.volume() * units.time * account->mass_steps,
                              units.volume() * account->mass_out});
    }
  }
  return books;
}

double scalar_time(const Simulation& simulation) {
  const Index step = simulation.step();
  return static_cast<double>(step - step % simulation.schedule().transport_steps) * simulation.units().time;
}

double carrying_volume(const Simulation& simulation) {
  const Flow& flow = simulation.flow();
  return simulation.air_volume() + simulation.units().volume() * flow.transport().mass_excess(flow.field());
}

double mean_over_air(Simulation& simulation, int scalar, bool of_means) {
  return mean_of(simulation, scalar, totals_over_air(simulation, scalar, of_means));
}

void read_scalar(Simulation& simulation, const Selection& selection, int scalar, bool of_means,
                 float* numbers) {
  const ScalarField& scalars = simulation.flow().transport().scalars();
  simulation.flow().read_array(selection, of_means ? scalars.mean(scalar) : scalars.value(scalar),
                               simulation.setup().scalars[scalar].ambient,
                               static_cast<float>(mean_over_air(simulation, scalar, of_means)), numbers);
}

}  // namespace lbm
