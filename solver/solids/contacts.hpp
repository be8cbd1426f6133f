#pragma once

#include "solver/solids/thermal_plan.hpp"

namespace lbm {

/// Links each conducting part to those that it touches, and to the walls with heat that lie on it or that it
/// touches.
void add_contacts(const Setup& setup, const Geometry& geometry, ThermalPlan& plan);

}  // namespace lbm
