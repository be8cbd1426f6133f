#pragma once

#include <span>

#include "solver/base/state_values.hpp"

namespace lbm {

/// What the case's controls put out, as functions of time that its formulas read. Each reading of the sensors
/// extends them, beyond all that a table in time has taken from them: so they never change where they were
/// used.
class ControlOutputs {
 public:
  /// In steps of the coarsest level.
  static constexpr int steps_per_reading = 96;

  /// In the longest steps, from a reading to its full effect. A table looks ahead by the difference.
  static constexpr int lag = 144;

  explicit ControlOutputs(std::vector<std::string> names);

  const std::vector<std::string>& names() const { return names_; }
  /// Any number of threads may call this at once.
  double at(int control, double time) const;

  /// For planning: after time 0, each is 0 or 1 as if by chance, so that any span of time shows all their
  /// effects.
  void rehearse() { tracks_.clear(); }
  /// Each is at 0.
  void start();
  /// They will move evenly to these values.
  void extend(double now, double longest_step, std::span<const double> values);

  void save(StateValues& values) const;
  void restore(const StateValues& values);

 private:
  struct Track {
    std::vector<double> times{0}, values{0};

    void add(double time, double value);
  };

  std::vector<std::string> names_;
  /// Empty in a rehearsal.
  std::vector<Track> tracks_;
};

}  // namespace lbm
