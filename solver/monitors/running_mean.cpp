#include "solver/monitors/running_mean.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace lbm {
namespace {

constexpr std::size_t fewest_batches = 16;
constexpr std::size_t most_batches = 256;

/// Student's t for 95 % on both sides, to within 7 %.
double student_t(double freedom) { return 1.96 + (2.4 + (3 + 5.3 / freedom) / freedom) / freedom; }

}  // namespace

RunningMean::RunningMean(const std::vector<double>& state)
    : batch_size_(state.at(0)), rest_(state.at(1)), rest_size_(state.at(2)) {
  batches_.assign(state.begin() + 3, state.end());
}

std::vector<double> RunningMean::state() const {
  std::vector<double> values{batch_size_, rest_, rest_size_};
  values.insert(values.end(), batches_.begin(), batches_.end());
  return values;
}

void RunningMean::add(double value) {
  rest_ += value;
  if (++rest_size_ < batch_size_) return;
  batches_.push_back(rest_);
  rest_ = rest_size_ = 0;
  if (batches_.size() < most_batches) return;
  for (std::size_t i = 0; i < most_batches / 2; ++i) batches_[i] = batches_[2 * i] + batches_[2 * i + 1];
  batches_.resize(most_batches / 2);
  batch_size_ *= 2;
}

std::optional<double> RunningMean::mean() const {
  if (batches_.empty()) return std::nullopt;
  return std::accumulate(batches_.begin(), batches_.end(), rest_) /
         (batch_size_ * static_cast<double>(batches_.size()) + rest_size_);
}

/// Sums the batches' autocovariance for as long as its pairs stay positive (Geyer's initial positive
/// sequence).
std::optional<double> RunningMean::error() const {
  if (batches_.size() < fewest_batches) return std::nullopt;
  const auto count = static_cast<double>(batches_.size());
  const double centre = std::accumulate(batches_.begin(), batches_.end(), 0.0) / count;
  const auto covariance = [&](std::size_t lag) {
    double sum = 0;
    for (std::size_t i = lag; i < batches_.size(); ++i)
      sum += (batches_[i] - centre) * (batches_[i - lag] - centre);
    return sum / count;
  };
  double total = -covariance(0);
  std::size_t lags = 0;
  for (; lags < batches_.size() / 2; lags += 2) {
    const double pair = covariance(lags) + covariance(lags + 1);
    if (pair <= 0) break;
    total += 2 * pair;
  }
  // Each covariance is low by about the variance of the mean that it was taken about.
  const double window = std::max(1.0, 2 * static_cast<double>(lags) - 1);
  const double variance = std::max(total, covariance(0)) / std::max(count - window, count / 4);
  return student_t(std::max(1.0, count / window)) * std::sqrt(variance) / batch_size_;
}

}  // namespace lbm
