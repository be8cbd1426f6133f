// Small spheres in the air, too few to act on it.
#pragma once

#include "solver/setup/setup.hpp"

namespace lbm {

/// In which one takes on the air's velocity.
double relaxation_time(const Particle& particle, const Fluid& air);
/// `temperature` is in degrees Celsius.
double brownian_diffusivity(const Particle& particle, const Fluid& air, double temperature);
/// Relative to the air. Zero for a scalar that is no particle.
Vec3 settling_velocity(const Setup& setup, const Scalar& scalar);

}  // namespace lbm
