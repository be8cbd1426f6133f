#pragma once

#include <cmath>

namespace lbm {

inline constexpr double zero_celsius = 273.15;

/// Every factor between SI and lattice units. Each function gives the SI value of one lattice unit.
struct Units {
  double length = 1;
  double time = 1;
  double density = 1;
  /// The pressure of the lattice's rest density.
  double ambient_pressure = 0;
  /// How many cubes a cell stands for: more than one on the finer levels of a flat case.
  double thickness = 1;

  /// Those of a finer level, which has the same speed, density and pressure.
  Units on_level(int level, double cell_thickness) const {
    return {std::ldexp(length, -level), std::ldexp(time, -level), density, ambient_pressure, cell_thickness};
  }

  double speed() const { return length / time; }
  double acceleration() const { return speed() / time; }
  double viscosity() const { return speed() * length; }
  double area() const { return length * length * thickness; }
  double volume() const { return area() * length; }
  double mass() const { return density * volume(); }
  double flow_rate() const { return volume() / time; }
  double force() const { return mass() * acceleration(); }
  double pressure() const { return density * speed() * speed(); }
  double pressure_in_si(double gauge) const { return ambient_pressure + pressure() * gauge; }
  /// The pressure that goes with a lattice density one above the rest density: p = cs^2 (rho - 1).
  double pressure_per_density() const { return pressure() / 3; }
};

}  // namespace lbm
