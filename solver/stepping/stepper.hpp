#pragma once

#include <deque>
#include <functional>
#include <map>
#include <optional>

#include "solver/stepping/level_stepper.hpp"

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
  void launch_steps(Index steps);
  void launch_step(std::size_t level);
  void count_to(Index step);
  void replay(int steps);

  Device& device_;
  Controls& controls_;
  std::deque<Level>& levels_;
  StepTimer timer_;
  std::deque<LevelStepper> steppers_;
  /// On one rank: some steps, by the buffer and the phase that they start from and by their number.
  std::map<Triple<int>, std::function<void()>> replays_;
  /// The processes of all levels repeat themselves after so many steps.
  int period_ = 1;
  /// Those that have been launched.
  Index step_ = 0;
};

}  // namespace lbm
