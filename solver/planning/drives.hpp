#pragma once

#include "solver/planning/forcing.hpp"

namespace lbm {

/// A size that the flow is expected to reach, and why.
struct Scale {
  double value = 0;
  std::string cause;

  void raise(double to, const std::string& because) {
    if (to > value) *this = {to, because};
  }
};

/// What bounds the step, in SI units.
struct Magnitudes {
  /// The fastest that the setup names or drives.
  Scale speed;
  /// That which the outlets' size or their pressures give.
  Scale throat_velocity;
  /// The largest difference in pressure, from ambient or from place to place.
  Scale pressure;
  /// The angular frequency of what comes and goes, times the length that its sound must cross.
  Scale pulsation;

  static constexpr std::array all{&Magnitudes::speed, &Magnitudes::throat_velocity, &Magnitudes::pressure,
                                  &Magnitudes::pulsation};

  void raise(const Magnitudes& other) {
    for (const auto scale : all) (this->*scale).raise((other.*scale).value, (other.*scale).cause);
  }
  double fastest() const { return std::max(speed.value, throat_velocity.value); }
};

/// What boundaries, and fans of a set flow, ask of the air as time goes on. It is the same on all ranks.
class Drives {
 public:
  Drives() = default;
  /// Collective. For a run up to `horizon`.
  Drives(const Setup& setup, const Forcing& forcing, double horizon);

  bool varies() const { return !marks_.empty(); }
  /// Over the run, but for pulsation; and what they stay under for nine tenths of it.
  const Magnitudes& most() const { return most_; }
  Magnitudes usual() const;
  /// The starts of some steps, and what may lie hidden between those.
  std::vector<double> times_of_steps(double begin, double time_step, Index count) const;
  std::vector<Magnitudes> at(std::span<const double> times) const;

 private:
  /// A parameter that varies, and the speed and the inflow for each unit of it.
  struct Parameter {
    std::vector<Signal> scouts;
    double speed, flow;
  };
  struct Drive {
    std::string name;
    Role role;
    /// Without links.
    BoundaryValues::Term steady;
    std::vector<Parameter> parameters;
    bool is_fan = false;

    std::vector<BoundaryValues::Term> at(std::span<const double> times) const;
  };

  void add(const BoundaryValues& imposed, double horizon);
  void add_pulsations(const Drive& drive, std::span<const double> times, std::vector<Magnitudes>& all) const;

  std::vector<Drive> drives_;
  std::vector<double> marks_;
  double horizon_ = 0;
  Magnitudes most_;
  double density_ = 1, outlet_area_ = 0, acoustic_length_ = 0;
  /// Over the run.
  double largest_flow_ = 0, largest_pressure_ = 0;
  /// A value's curvature is taken over so much time to either side.
  double reach_ = 0;
};

}  // namespace lbm
