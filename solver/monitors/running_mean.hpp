#pragma once

#include <optional>
#include <vector>

namespace lbm {

/// The mean of a series in time, and how far it can be trusted, in bounded memory.
class RunningMean {
 public:
  RunningMean() = default;
  /// From what `state` gave.
  explicit RunningMean(const std::vector<double>& state);

  void add(double value);

  /// Nothing before the first value.
  std::optional<double> mean() const;
  /// Half the width of its 95 % confidence interval, allowing for the correlation between values. Nothing
  /// while there are too few of them.
  std::optional<double> error() const;

  std::vector<double> state() const;

 private:
  /// The sums of equal batches of values, which are joined in pairs when they get many; and of the values
  /// since.
  std::vector<double> batches_;
  double batch_size_ = 1;
  double rest_ = 0;
  double rest_size_ = 0;
};

}  // namespace lbm
