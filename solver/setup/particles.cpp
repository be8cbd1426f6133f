#include "solver/setup/particles.hpp"

#include <cmath>
#include <numbers>

#include "solver/base/units.hpp"

namespace lbm {
namespace {

/// Speed for each unit of force: Stokes' law, with Cunningham's slip as Davies (1945) fitted it.
double mobility(const Particle& particle, const Fluid& air) {
  constexpr double mean_free_path = 66e-9;
  const double knudsen = 2 * mean_free_path / particle.diameter;
  const double slip = 1 + knudsen * (1.257 + 0.4 * std::exp(-1.1 / knudsen));
  return slip / (3 * std::numbers::pi * air.density * air.kinematic_viscosity * particle.diameter);
}

}  // namespace

double relaxation_time(const Particle& particle, const Fluid& air) {
  return particle.density * std::numbers::pi / 6 * std::pow(particle.diameter, 3) * mobility(particle, air);
}

double brownian_diffusivity(const Particle& particle, const Fluid& air, double temperature) {
  constexpr double boltzmann_constant = 1.380649e-23;
  return boltzmann_constant * (temperature + zero_celsius) * mobility(particle, air);
}

Vec3 settling_velocity(const Setup& setup, const Scalar& scalar) {
  if (!scalar.particle) return {};
  const Particle& particle = *scalar.particle;
  const Vec3 stokes = relaxation_time(particle, setup.fluid) * (1 - setup.fluid.density / particle.density) *
                      setup.heat.value_or(Heat{}).gravity;
  const double stokes_reynolds = length(stokes) * particle.diameter / setup.fluid.kinematic_viscosity;
  // Schiller and Naumann's (1933) drag. The error falls by a third or more in each round.
  double share = 1;
  for (int round = 0; round < 40; ++round) share = 1 / (1 + 0.15 * std::pow(share * stokes_reynolds, 0.687));
  return share * stokes;
}

}  // namespace lbm
