#pragma once

#include <deque>
#include <functional>
#include <map>
#include <optional>

#include "solver/stepping/level_stepper.hpp"
#include "solver/turning/overset.hpp"

namespace lbm {

/// Steps all levels: a step of one is two steps of the next finer one, and then its own sweep. Its functions
/// that act are collective.
class Stepper {
 public:
  /// A cell of a level's whole grid.
  struct Fault {
    int level;
    Cell cell;
  };

  /// There is an interface after each level but the last. All arguments must outlive this.
  Stepper(Device& device, Controls& controls, std::deque<Level>& levels,
          const std::deque<Interface>& interfaces);
  Stepper(const Stepper&) = delete;
  Stepper& operator=(const Stepper&) = delete;
  ~Stepper() = default;

  /// From now on it also steps the finest level of another, which has the same schedule. Both arguments must
  /// outlive this.
  void add_turning_grid(Stepper& stepper, Overset& overset) { turning_.push_back({stepper, overset}); }

  /// Counts steps of the coarsest level. Returns before a GPU has finished; whatever gives values to the host
  /// waits for it.
  void advance(Index steps);
  /// If the flow has blown up, it says where that first showed. The step goes back to that time, and so does
  /// the block that holds the place.
  std::optional<Fault> find_fault();
  /// To follow a jump of the clock, or a new leg.
  void follow_clock();

  const StepTimer& timer() const { return timer_; }

 private:
  struct Turning {
    Stepper& stepper;
    Overset& overset;

    LevelStepper& level() const { return stepper.steppers_.back(); }
    bool lies_in(std::size_t number) const { return number + 1 == stepper.steppers_.size(); }
  };

  void launch_steps(Index steps);
  /// Follows steps that have been launched, on the host.
  void count_steps(Index steps);
  void sample() const;
  void launch_step(std::size_t level);
  void count_to(Index step);
  void replay(int steps);

  Device& device_;
  Controls& controls_;
  std::deque<Level>& levels_;
  StepTimer timer_;
  std::deque<LevelStepper> steppers_;
  std::vector<Turning> turning_;
  /// On one rank: some steps, by the buffer and the phase that they start from and by their number.
  std::map<Triple<int>, std::function<void()>> replays_;
  /// The processes of all levels repeat themselves after so many steps.
  int period_ = 1;
  /// Those that have been launched.
  Index step_ = 0;
};

}  // namespace lbm
