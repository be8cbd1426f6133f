#include "solver/statistics/running_mean.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace lbm {
namespace {

constexpr std::size_t fewest_batches = 16;
constexpr std::size_t most_batches = 256;

/// Student's t for 95 % on both sides, to within 7 %.
double student_t(double freedom) { return 1.96 + (2.4 + (3 + 5.3 / freedom) / freedom) / freedom; }

/// Sums the autocovariance for as long as its pairs stay positive (Geyer's initial positive sequence).
double error_of_mean(const std::vector<double>& series) {
  const auto count = static_cast<double>(series.size());
  const double centre = std::accumulate(series.begin(), series.end(), 0.0) / count;
  const auto covariance = [&](std::size_t lag) {
    double sum = 0;
    for (std::size_t i = lag; i < series.size(); ++i)
      sum += (series[i] - centre) * (series[i - lag] - centre);
    return sum / count;
  };
  double total = -covariance(0);
  std::size_t lags = 0;
  for (; lags < series.size() / 2; lags += 2) {
    const double pair = covariance(lags) + covariance(lags + 1);
    if (pair <= 0) break;
    total += 2 * pair;
  }
  // Each covariance is low by about the variance of the mean that it was taken about.
  const double window = std::max(1.0, 2 * static_cast<double>(lags) - 1);
  const double variance = std::max(total, covariance(0)) / std::max(count - window, count / 4);
  return student_t(std::max(1.0, count / window)) * std::sqrt(variance);
}

}  // namespace

RunningMean::RunningMean(const StateEntry& state)
    : batches_(state.at("batches")),
      batch_size_(number_in(state, "batch_size")),
      rest_(number_in(state, "rest")),
      rest_size_(number_in(state, "rest_size")) {}

StateEntry RunningMean::state() const {
  return {
      {"batches", batches_}, {"batch_size", {batch_size_}}, {"rest", {rest_}}, {"rest_size", {rest_size_}}};
}

void RunningMean::add(double value, double weight) {
  if (batches_.empty()) batch_size_ = weight;
  while (weight > 0) {
    const double taken = std::min(weight, batch_size_ - rest_size_);
    rest_ += taken * value;
    rest_size_ += taken;
    if (taken < weight || rest_size_ >= batch_size_) close_batch();
    weight -= taken;
  }
}

void RunningMean::close_batch() {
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

std::optional<double> RunningMean::error() const {
  if (batches_.size() < fewest_batches) return std::nullopt;
  return error_of_mean(batches_) / batch_size_;
}

std::optional<double> RunningMean::drift(double horizon) const {
  if (batches_.size() < fewest_batches) return std::nullopt;
  const auto count = std::ssize(batches_);
  const auto mean_of = [&](std::ptrdiff_t begin, std::ptrdiff_t end) {
    return std::accumulate(batches_.begin() + begin, batches_.begin() + end, 0.0) /
           static_cast<double>(end - begin);
  };
  // A straight line by least squares. Its rise over the series is uncertain by sqrt(12) times the error of
  // the mean of what it leaves.
  const auto place = [&](std::ptrdiff_t i) {
    return (static_cast<double>(i) + 0.5) / static_cast<double>(count) - 0.5;
  };
  const double centre = mean_of(0, count);
  double moment = 0;
  double inertia = 0;
  for (std::ptrdiff_t i = 0; i < count; ++i) {
    moment += place(i) * (batches_[i] - centre);
    inertia += place(i) * place(i);
  }
  const double rise = moment / inertia;
  std::vector<double> residuals = batches_;
  for (std::ptrdiff_t i = 0; i < count; ++i) residuals[i] -= rise * place(i);
  if (std::abs(rise) <= std::sqrt(12.0) * error_of_mean(residuals)) return 0;

  // The change from third to third goes on in the same ratio (Aitken), but not beyond the horizon.
  const std::ptrdiff_t third = count / 3;
  const auto nth_last = [&](int n) { return mean_of(count - (n + 1) * third, count - n * third); };
  const double change = nth_last(0) - nth_last(1);
  const double ratio = change == 0 ? 0 : std::max(0.0, change / (nth_last(1) - nth_last(2)));
  const double thirds = ratio < 1 ? std::min(3 * horizon, ratio / (1 - ratio)) : 3 * horizon;
  return std::abs(nth_last(0) + thirds * change - centre) / batch_size_;
}

}  // namespace lbm
