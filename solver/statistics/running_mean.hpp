#pragma once

#include <optional>
#include <vector>

#include "solver/base/state_values.hpp"

namespace lbm {

/// The mean of a series in time, and how far it can be trusted, in bounded memory.
class RunningMean {
 public:
  RunningMean() = default;
  /// From what `state` gave.
  explicit RunningMean(const StateEntry& state);

  /// The weight is the time for which the value stands, over the usual one.
  void add(double value, double weight = 1);

  /// Nothing before the first value.
  std::optional<double> mean() const;
  /// Half the width of its 95 % confidence interval, allowing for the correlation between values. Nothing
  /// while there are too few of them.
  std::optional<double> error() const;
  /// How far from the mean a trend leads, within `horizon` times the length of the series so far. Zero if no
  /// trend stands out from the scatter; nothing while there are too few values.
  std::optional<double> drift(double horizon) const;

  StateEntry state() const;

 private:
  void close_batch();

  /// The sums of equal batches of values, which are joined in pairs when they get many; and of the values
  /// since.
  std::vector<double> batches_;
  double batch_size_ = 1;
  double rest_ = 0;
  double rest_size_ = 0;
};

}  // namespace lbm
