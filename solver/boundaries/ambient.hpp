// The still air from which the solver counts pressure and buoyancy. The lattice holds only small changes of
// density, so what is the same everywhere must stay out of it.
#pragma once

#include "solver/boundaries/boundary_values.hpp"

namespace lbm {

struct Ambient {
  /// In Pa: the lowest that an outlet or an opening holds at the start; with none, the mean initial pressure,
  /// or zero if the field varies by more than that.
  double pressure = 0;
  /// In degrees Celsius: that of the air outside the outlets and openings, or the middle of its range; with
  /// none, the reference temperature. Air of this temperature has no buoyancy.
  double temperature = 0;
  /// The centre of the outlets and openings. Their set pressures hold at its level.
  Vec3 datum{};
};

/// Collective.
Ambient find_ambient(const Setup& setup, const VoxelLevels& levels,
                     const std::vector<BoundaryValues>& boundary_values);

/// Collective. For a run that resumes from format 1, whose release counted from other levels.
void warn_of_uncorrected_past(const Setup& setup, const VoxelLevels& levels,
                              const std::vector<BoundaryValues>& boundary_values, const Ambient& ambient,
                              Diagnostics& diagnostics);

/// Gives the outlets and openings their gauge pressures: the set ones less the ambient, plus the hydrostatic
/// pressure of outside air that is warmer or colder than the ambient.
void set_gauge_pressures(const Setup& setup, const Ambient& ambient,
                         std::vector<BoundaryValues>& boundary_values);

/// The initial pressure less the ambient.
Profile initial_gauge_pressure(const InitialState& initial, double ambient_pressure);

}  // namespace lbm
