#pragma once

#include "io/case/case.hpp"
#include "solver/time_step.hpp"

namespace lbm {

/// The steps at which an output is due: the first at or after each of its times, from 0 on. An interval of
/// neither time nor steps is never due.
class Cadence {
 public:
  Cadence(const Interval& every, double time_step) : every_(every), time_step_(time_step) {}

  static Cadence once(Index step) {
    Cadence cadence({}, 1);
    cadence.only_step_ = step;
    return cadence;
  }

  Index first_at_or_after(Index step) const {
    if (step <= only_step_) return only_step_;
    if (every_.steps) return round_up(step, *every_.steps);
    if (!every_.time) return std::numeric_limits<Index>::max();
    if (*every_.time <= time_step_) return step;
    // Counting from time 0 keeps the rounding of one interval from adding up.
    auto count =
        static_cast<Index>(static_cast<double>(std::max<Index>(step - 1, 0)) * time_step_ / *every_.time);
    for (;; ++count) {
      const Index due = step_at(static_cast<double>(count) * *every_.time, time_step_);
      if (due >= step) return due;
    }
  }

 private:
  Interval every_;
  double time_step_;
  Index only_step_ = -1;
};

}  // namespace lbm
