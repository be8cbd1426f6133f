#pragma once

#include "solver/scalars/agents.hpp"

namespace lbm {

/// What an agent does to a scalar, in SI units: an Effect before there is a time step.
struct Action {
  Effect::Kind kind = Effect::Kind::none;
  Profile value{};
  std::string key;
  /// A source brings this times the mean of its value, in the scalar's unit times m3/s.
  double factor = 1;
  /// Of a conductor, in m3/s.
  double conductance = 0;
  double passing = 1;
  /// An agent. With one, the value counts from what that passes on.
  int intake = -1;
};

Action action_of(const Setup& setup, const std::vector<Agent>& agents, int agent, int scalar);

}  // namespace lbm
