// What the transport knows of the scalars, in SI units. All of it is collective.
#pragma once

#include "solver/simulation.hpp"

namespace lbm {

/// A scalar in the air, and what each of the simulation's agents has done to it. Amounts count from the
/// ambient value: heat in joules, and the others in their own unit times m3.
struct ScalarBook {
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
std::vector<ScalarBook> read_books(Simulation& simulation);

/// The scalars lag the flow by up to two steps.
double scalar_time(const Simulation& simulation);

/// The mass of the air that carries the scalars, over the fluid's density.
double carrying_volume(const Simulation& simulation);

double mean_over_air(Simulation& simulation, int scalar, bool of_means);

/// As a file holds it. The cells outside the block's own air get the mean over all air, which keeps colour
/// scales to the air's range.
void read_scalar(Simulation& simulation, const Selection& selection, int scalar, bool of_means,
                 float* numbers);

}  // namespace lbm
