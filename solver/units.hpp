#pragma once

namespace lbm {

/// Every factor between SI and lattice units. Each function gives the SI value of one lattice unit.
struct Units {
  double length = 1;
  double time = 1;
  double density = 1;

  double speed() const { return length / time; }
  double acceleration() const { return speed() / time; }
  double viscosity() const { return speed() * length; }
  double volume() const { return length * length * length; }
  double mass() const { return density * volume(); }
  double flow_rate() const { return volume() / time; }
  double force() const { return mass() * acceleration(); }
  double pressure() const { return density * speed() * speed(); }
  /// The pressure that goes with a lattice density one above the rest density: p = cs^2 (rho - 1).
  double pressure_per_density() const { return pressure() / 3; }
};

}  // namespace lbm
