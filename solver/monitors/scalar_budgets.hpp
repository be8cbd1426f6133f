// What the transport knows of the scalars, in SI units. All of it is collective.
#pragma once

#include "solver/stepping/simulation.hpp"

namespace lbm {

/// A scalar in the air, and what each of the simulation's conditions has done to it. Amounts count from the
/// ambient value: heat in joules, and the others in their own unit times m3.
struct ScalarBudget {
  struct Entry {
    /// Since the start, and for each second now.
    double total, rate;
    /// At its ports, weighted by flow.
    double value;
    /// Its net volume of air since the start, and the integral of that over time.
    double volume, volume_time;
    /// The air that has left through it, whatever else has entered.
    double volume_out;
  };

  double mean, lowest, highest;
  double amount;
  std::vector<Entry> entries;
};

/// One for each scalar.
std::vector<ScalarBudget> read_budgets(Simulation& simulation);

/// The scalars lag the flow by up to two steps.
double scalar_time(const Simulation& simulation);

/// The mass of the air that carries the scalars, over the fluid's density.
double carrying_volume(const Simulation& simulation);

double mean_over_air(Simulation& simulation, int scalar, bool of_means);

}  // namespace lbm
