#include "solver/setup/signal.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace lbm {
namespace {

struct Panel {
  int interval;
  double from, to;
};

std::vector<Panel> first_panels(std::vector<double> marks, double begin, double length, int count) {
  constexpr int per_interval = 4;
  std::ranges::sort(marks);
  std::vector<Panel> panels;
  auto mark = marks.begin();
  for (int n = 0; n < per_interval * count; ++n) {
    double from = begin + length * n / per_interval;
    const double to = begin + length * (n + 1) / per_interval;
    for (; mark != marks.end() && *mark < to; ++mark) {
      if (*mark > from) panels.push_back({n / per_interval, std::exchange(from, *mark), *mark});
    }
    panels.push_back({n / per_interval, from, to});
  }
  return panels;
}

/// The same ones in the same order, in whatever order they come.
std::vector<Vec3> draw_by_lot(std::span<const Vec3> points) {
  constexpr std::size_t most = 1 << 15;
  std::vector<std::pair<double, Vec3>> lots;
  for (const Vec3& point : points)
    lots.emplace_back(std::sin(dot(point, {12989.8, 78233.1, 37719.3})), point);
  std::ranges::sort(lots);
  lots.erase(std::unique(lots.begin(), lots.end()), lots.end());
  std::vector<Vec3> drawn;
  for (std::size_t i = 0; i < std::min(lots.size(), most); ++i) drawn.push_back(lots[i].second);
  return drawn;
}

/// The first few of a sample, and those where the profile is much larger, or changes much more, than at them.
std::vector<Vec3> telling_points(const Profile& profile, std::span<const Vec3> sample) {
  constexpr std::size_t fewest = 8;
  constexpr std::size_t most = 24;
  std::vector<std::size_t> chosen(std::min(sample.size(), fewest));
  std::iota(chosen.begin(), chosen.end(), 0);
  const auto choose_largest = [&](std::vector<double> sizes, double margin) {
    for (double& size : sizes) size = std::isfinite(size) ? std::abs(size) : 0;
    const auto largest = std::ranges::max_element(sizes);
    if (chosen.size() < most &&
        std::ranges::all_of(chosen, [&](std::size_t i) { return margin * sizes[i] < *largest; }))
      chosen.push_back(largest - sizes.begin());
  };
  if (sample.empty()) return {};
  std::vector<double> before = profile.at(sample, 0);
  for (const double time : telling_times(profile.marks)) {
    const std::vector<double> values = profile.at(sample, time);
    choose_largest(values, 1.25);
    std::ranges::transform(values, before, before.begin(), std::minus());
    choose_largest(std::exchange(before, values), 4);
  }
  std::vector<Vec3> points;
  for (const std::size_t i : chosen) points.push_back(sample[i]);
  return points;
}

}  // namespace

std::vector<double> telling_times(std::vector<double> marks) {
  for (int power = -8; power <= 12; ++power) marks.push_back(std::ldexp(1.0, power));
  std::ranges::sort(marks);
  std::vector<double> times{0};
  for (const double mark : marks) {
    if (mark > times.back()) times.insert(times.end(), {(times.back() + mark) / 2, mark});
  }
  return times;
}

Signal signal_of(const Profile& profile, const Vec3& point, const std::string& key, double horizon) {
  const auto at = [=](std::span<const double> times) {
    std::vector<double> values = profile.at_times(times);
    for (std::size_t i = 0; i < times.size(); ++i) {
      if (profile.varies_in_space()) values[i] = profile.at({&point, 1}, times[i]).front();
      if (std::isfinite(values[i])) continue;
      const double time = std::min(times[i], horizon);
      values[i] = (profile.of_time ? finite_values_in_time(profile, {&time, 1}, key)
                                   : finite_values(profile, {&point, 1}, key, time))
                      .front();
    }
    return values;
  };
  return {at, profile.marks};
}

Signal weighted_sum(std::vector<Signal> signals, std::vector<double> weights, double constant) {
  std::vector<double> marks;
  for (const Signal& signal : signals) marks.insert(marks.end(), signal.marks.begin(), signal.marks.end());
  const auto at = [=, signals = std::move(signals),
                   weights = std::move(weights)](std::span<const double> times) {
    std::vector<double> sums(times.size(), constant);
    for (std::size_t n = 0; n < signals.size(); ++n) {
      for (std::size_t i = 0; const double value : signals[n].at(times)) sums[i++] += weights[n] * value;
    }
    return sums;
  };
  return {at, marks};
}

std::vector<Signal> scout(const Profile& profile, std::span<const Vec3> points, const std::string& key,
                          double horizon, const Ranks& ranks) {
  if (!profile.varies_in_space()) return {signal_of(profile, {}, key, horizon)};
  const std::vector<Vec3> sample = draw_by_lot(ranks.gather<Vec3>(draw_by_lot(points)));
  std::vector<Signal> signals;
  for (const Vec3& point : telling_points(profile, sample))
    signals.push_back(signal_of(profile, point, key, horizon));
  return signals;
}

Signal indicator_of(std::vector<Signal> signals, double zero) {
  std::vector<double> weights;
  double constant = 0;
  while (weights.size() < signals.size()) {
    weights.push_back(1 + std::fmod(static_cast<double>(weights.size()) * std::numbers::phi, 1.0));
    constant -= weights.back() * zero;
  }
  return weighted_sum(std::move(signals), std::move(weights), constant);
}

std::vector<TimeNode> time_nodes(const Signal& signal, double begin, double length, int count) {
  constexpr double tolerance = 1e-4;
  constexpr int most_halvings = 14;
  // A jump at a panel's very end belongs to its neighbour.
  constexpr double inset = 1e-6;
  std::vector<Panel> panels = first_panels(signal.marks, begin, length, count);
  const std::size_t most_panels = 16 * panels.size();
  std::vector<TimeNode> nodes;
  double scale = 0;
  for (int halving = 0; !panels.empty(); ++halving) {
    std::vector<double> times;
    for (const Panel& panel : panels) {
      for (const double share : {inset, 0.5, 1 - inset})
        times.push_back(std::max(0.0, std::lerp(panel.from, panel.to, share)));
    }
    const std::vector<double> values = signal.at(times);
    for (const double value : values) scale = std::max(scale, std::abs(value));
    const bool is_last = halving == most_halvings || 2 * panels.size() > most_panels;
    std::vector<Panel> halves;
    for (std::size_t i = 1; const auto& [interval, from, to] : panels) {
      if (is_last || std::abs(values[i - 1] - 2 * values[i] + values[i + 1]) <= tolerance * scale) {
        nodes.push_back({interval, (to - from) / length, times[i], values[i]});
      } else {
        halves.insert(halves.end(), {{interval, from, (from + to) / 2}, {interval, (from + to) / 2, to}});
      }
      i += 3;
    }
    panels = std::move(halves);
  }
  return nodes;
}

std::vector<double> means_over(const Signal& signal, double begin, double length, int count) {
  std::vector<double> means(count);
  for (const TimeNode& node : time_nodes(signal, begin, length, count))
    means[node.interval] += node.weight * node.value;
  return means;
}

}  // namespace lbm
