#pragma once

#include "solver/scalars/conditions.hpp"

namespace lbm {

/// What a condition does to a scalar, in SI units: a LatticeScalarRule before there is a time step.
struct ScalarRule {
  LatticeScalarRule::Kind kind = LatticeScalarRule::Kind::none;
  Profile value{};
  std::string key;
  /// A source brings this times the mean of its value, in the scalar's unit times m3/s.
  double factor = 1;
  /// Of a conductor, in m3/s.
  double conductance = 0;
  double passing = 1;
  /// A condition. With one, the value counts from what that passes on.
  int intake = -1;
};

/// Of a coupled wall it gives what the case says, though that reaches the air only through the solids.
ScalarRule rule_of(const Setup& setup, const std::vector<ScalarCondition>& conditions, int condition,
                   int scalar);

}  // namespace lbm
