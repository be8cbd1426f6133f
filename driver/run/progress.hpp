#pragma once

#include "driver/run/log.hpp"
#include "solver/base/stopwatch.hpp"
#include "solver/stepping/simulation.hpp"

namespace lbm {

/// Shows how far a run is: as a bar on a terminal, and as plain lines everywhere else.
class Progress {
 public:
  Progress(Log& log, const Simulation& simulation)
      : log_(log), simulation_(simulation), first_step_(simulation.step()) {}

  void update();
  /// Collective. How many steps may run before the next update is due.
  Index steps_until_update() const;

 private:
  Log& log_;
  const Simulation& simulation_;
  Index first_step_;
  Stopwatch stopwatch_;
  double last_bar_ = 0;
  double last_line_ = 0;
  int last_tenth_ = 0;
};

}  // namespace lbm
