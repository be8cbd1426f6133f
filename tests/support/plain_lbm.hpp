// A second lattice Boltzmann method, in double, that shares no code with the solver. It goes by the
// definitions: full populations, raw moments as sums, and cumulants as the logarithm of a power series.
#pragma once

#include <array>
#include <vector>

namespace plain {

/// By velocity: entry (cx + 1) + 3 (cy + 1) + 9 (cz + 1).
using Populations = std::array<double, 27>;
using Vector = std::array<double, 3>;

Populations equilibrium(double density, const Vector& velocity);

/// The same with the cumulants above third order at zero.
Populations up_to_third_order(const Populations& f);

Populations collide(const Populations& f, double viscosity, const Vector& acceleration);

/// A box whose sides are periodic, or mirrors on the axes so marked.
struct Box {
  std::array<int, 3> cells;
  std::array<bool, 3> mirrored;
  /// x fastest.
  std::vector<Populations> f;

  void step(double viscosity, const Vector& acceleration);
};

}  // namespace plain
