#pragma once

#include <memory>
#include <vector>

#include "solver/base/state_values.hpp"
#include "solver/grid/fields.hpp"
#include "solver/grid/time_table.hpp"
#include "solver/ranks/shared_sums.hpp"

namespace lbm {

/// What a level lends to its processes. All of it outlives them.
struct LevelParts {
  Device& device;
  const Launchpad& launchpad;
  const Block& block;
  const Fields& fields;
  /// Those of the present step.
  const Medium& medium;
  const BodyForce& body;
  const Clock* clock;
  const Schedule& schedule;
  TimeTableView time_table;
};

/// A kind of physics that acts on a level after each sweep, or watches it. planning/processes.cpp lists them
/// all. Each function is collective. Those of a step may be recorded once and replayed, so they only launch
/// tasks.
class Process {
 public:
  Process() = default;
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  virtual ~Process() = default;

  /// To follow the initial state, or else the restored one.
  virtual void start() {}
  virtual void resume() {}

  /// In each step all processes `control`, and then each that is due will `advance`.
  virtual void control() {}
  virtual void advance() {}
  /// It is due at the multiples of this step; at none if that is zero.
  virtual int period() const { return 0; }
  /// Those that `advance` has left for the ranks to add up during the next sweep.
  virtual SharedSums* shared_sums() { return nullptr; }

  /// One whose forces depend on the flow sets them anew in `refresh`. That is called when the flow's ghosts
  /// have changed, and before a process that is not of this kind reads the velocity.
  virtual bool sets_forces() const { return false; }
  virtual void refresh() const {}

  /// Carries its state over to a step that is `ratio` times as long. `resume` follows. What it has listed
  /// stays in the units of the longest step.
  virtual void rescale(double /*ratio*/) {}

  /// Adds the present state to its means, at this step of the coarsest level.
  virtual void sample(Index /*step*/) {}

  /// Its state, apart from its fields.
  virtual void save(StateValues& /*values*/) const {}
  virtual void restore(const StateValues& /*values*/) {}
};

using Processes = std::vector<std::unique_ptr<Process>>;

/// Null if there is none of that kind.
template <class Kind>
Kind* find_process(const Processes& processes) {
  for (const std::unique_ptr<Process>& process : processes) {
    if (auto* const found = dynamic_cast<Kind*>(process.get())) return found;
  }
  return nullptr;
}

}  // namespace lbm
