#pragma once

#include "io/case/case.hpp"
#include "solver/setup/schedule.hpp"

namespace lbm {

/// The steps at which an output is due: the first at or after each of its times, from 0 on. An interval of
/// neither time nor steps is never due.
class Cadence {
 public:
  Cadence() = default;
  /// The schedule must outlive this. What it says of the future holds until the step changes.
  Cadence(const Interval& every, const Schedule& schedule) : every_(every), schedule_(&schedule) {}

  static Cadence once(double time, const Schedule& schedule) {
    Cadence cadence({}, schedule);
    cadence.only_time_ = time;
    return cadence;
  }

  Index first_at_or_after(Index step) const {
    if (only_time_ && step <= schedule_->step_at(*only_time_)) return schedule_->step_at(*only_time_);
    if (every_.steps) return round_up(step, *every_.steps);
    if (!every_.time) return std::numeric_limits<Index>::max();
    if (*every_.time <= schedule_->present_step()) return step;
    // Counting from time 0 keeps the rounding of one interval from adding up.
    auto count = static_cast<Index>(schedule_->time_at(std::max<Index>(step - 1, 0)) / *every_.time);
    for (;; ++count) {
      const Index due = schedule_->step_at(static_cast<double>(count) * *every_.time);
      if (due >= step) return due;
    }
  }

  /// The time from one to the next at present, over that at the longest step.
  double stretch() const {
    const double least = every_.time.value_or(0);
    return std::max(least, schedule_->present_step()) / std::max(least, schedule_->time_step);
  }

 private:
  Interval every_;
  const Schedule* schedule_ = nullptr;
  std::optional<double> only_time_;
};

}  // namespace lbm
