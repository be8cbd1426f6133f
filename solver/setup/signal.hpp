// Values that vary in time alone, and their integrals.
#pragma once

#include "solver/ranks/ranks.hpp"
#include "solver/setup/setup.hpp"

namespace lbm {

struct Signal {
  std::function<std::vector<double>(std::span<const double> times)> at;
  /// See Profile.
  std::vector<double> marks;
};

/// A formula's marks, the powers of two, and a time between each two of them.
std::vector<double> telling_times(std::vector<double> marks);

/// A profile at one point. It throws a SetupError for `key` where that is no finite number; but past
/// `horizon`, where a formula need not hold, it then keeps its last value.
Signal signal_of(const Profile& profile, const Vec3& point, const std::string& key, double horizon);

/// `constant` plus each signal times its weight.
Signal weighted_sum(std::vector<Signal> signals, std::vector<double> weights, double constant = 0);

/// Collective. A profile at a few of the ranks' points, which do not depend on how those are shared out; or
/// once, if it is the same at all.
std::vector<Signal> scout(const Profile& profile, std::span<const Vec3> points, const std::string& key,
                          double horizon, const Ranks& ranks);

/// One signal that changes whenever some others do, and is zero where all are at `zero`.
Signal indicator_of(std::vector<Signal> signals, double zero = 0);

struct TimeNode {
  /// Its interval, and its share of that.
  int interval;
  double weight;
  double time, value;
};

/// A midpoint rule for `count` intervals of one length, with more nodes wherever the signal bends or jumps. A
/// pulse is found if it lasts an eighth of an interval, or if its time stands in its formula. Before time 0
/// the first value holds.
std::vector<TimeNode> time_nodes(const Signal& signal, double begin, double length, int count);
std::vector<double> means_over(const Signal& signal, double begin, double length, int count);

}  // namespace lbm
