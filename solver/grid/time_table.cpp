#include "solver/grid/time_table.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace lbm {
namespace {

using Variation = TimeTableEntry::Kind;

std::vector<float> as_floats(const std::vector<double>& values, double factor = 1, double zero = 0) {
  std::vector<float> floats;
  for (const double value : values) floats.push_back(static_cast<float>(factor * (value - zero)));
  return floats;
}

}  // namespace

TimeTableEntry TimeTable::add(const Given& given, int level) {
  const auto& [profile, key, points, factor, zero] = given;
  if (profile.of_time)
    return add(weighted_sum({signal_of(profile, {}, key, horizon_)}, {factor}, -factor * zero), level, false);
  std::vector<Vec3> sites(points.begin(), points.end());
  if (!profile.varies_in_space()) sites = {Vec3{}};
  const Index count = std::ssize(sites);
  if (!profile.varies_in_time()) {
    return add({.place = {.site_count = count},
                .steady = as_floats(finite_values(profile, sites, key), factor, zero)},
               count);
  }
  const auto at = [profile = profile, key = key, sites, factor = factor, zero = zero,
                   horizon = horizon_](double time) {
    std::vector<double> values = profile.at(sites, time);
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (!std::isfinite(values[i]))
        values[i] = finite_values(profile, {&sites[i], 1}, key, std::min(time, horizon)).front();
    }
    return as_floats(values, factor, zero);
  };
  return add(Knots{count, at, indicator_of(scout(profile, points, key, horizon_, ranks_), zero),
                   TimeTableView::window, Schedule::steps_per_turn},
             false);
}

TimeTableEntry TimeTable::add(Signal signal, int level, bool is_at_start) {
  return add({.place = {Variation::per_step, is_at_start}, .signal = std::move(signal), .level = level},
             Index{TimeTableView::window} << level);
}

TimeTableEntry TimeTable::add(Knots knots, bool is_at_start) {
  const Index count = knots.site_count;
  return add({.place = {Variation::between_knots, is_at_start, 0, count}, .knots = std::move(knots)},
             TimeTableEntry::header_size + 2 * count);
}

TimeTableEntry TimeTable::add(Entry entry, Index size) {
  entry.place.first = std::exchange(size_, size_ + size);
  return entries_.emplace_back(std::move(entry)).place;
}

void TimeTable::upload(const std::vector<float>& values, Index first) const {
  device_.copy(table_.data() + first, values.data(), std::ssize(values) * Index{sizeof(float)});
}

void TimeTable::forget() {
  ready_until_ = -1;
  for (Entry& entry : entries_) {
    if (entry.place.kind != Variation::steady) entry.ready_until = -1;
  }
}

bool TimeTable::prepare(Index step) {
  if (step < ready_until_) return false;
  if (table_.count() < size_) table_ = Buffer<float>(device_, size_);
  const Index window = step - (step - schedule_.legs.back().step) % TimeTableView::window;
  constexpr Index never = std::numeric_limits<Index>::max();
  ready_until_ = never;
  for (Entry& entry : entries_) {
    if (step >= entry.ready_until) {
      if (entry.place.kind == Variation::per_step) fill_steps(entry, window);
      if (entry.place.kind == Variation::between_knots) fill_knots(entry, window, step);
      if (entry.place.kind == Variation::steady) {
        upload(std::exchange(entry.steady, {}), entry.place.first);
        entry.ready_until = never;
      }
    }
    ready_until_ = std::min(ready_until_, entry.ready_until);
  }
  return true;
}

void TimeTable::fill_steps(Entry& entry, Index window) const {
  const double length = std::ldexp(schedule_.present_step(), -entry.level);
  const double begin = schedule_.time_at(window) - (entry.place.is_at_start ? length / 2 : 0);
  upload(as_floats(means_over(entry.signal, begin, length, TimeTableView::window << entry.level)),
         entry.place.first);
  entry.ready_until = window + TimeTableView::window;
}

std::tuple<Index, Index, bool> TimeTable::find_span(const Knots& knots, Index window, Index step) const {
  constexpr double tolerance = 1e-3;
  for (int length = knots.longest;; length /= 2) {
    const Index begin = step - (step - window) % length;
    const std::vector<double> ends =
        knots.indicator.at(std::array{schedule_.time_at(begin), schedule_.time_at(begin + length)});
    double scale = 0;
    double bend = 0;
    for (int n = 0; const double mean :
                    means_over(knots.indicator, schedule_.time_at(begin), schedule_.present_step(), length)) {
      scale = std::max(scale, std::abs(mean));
      bend = std::max(bend, std::abs(mean - std::lerp(ends[0], ends[1], (n++ + 0.5) / length)));
    }
    const bool is_straight = bend <= tolerance * scale;
    if (is_straight || length <= knots.shortest) return {begin, begin + length, is_straight};
  }
}

void TimeTable::fill_knots(Entry& entry, Index window, Index step) const {
  const Knots& knots = entry.knots;
  const auto [begin, end, is_straight] = find_span(knots, window, step);
  const bool has_earlier = entry.later_knot && entry.ready_until == begin;
  const int earlier = entry.later_knot.value_or(0);
  const auto place_of = [&](int knot) {
    return entry.place.first + TimeTableEntry::header_size + knot * knots.site_count;
  };
  const auto length = static_cast<double>(end - begin);
  if (is_straight) {
    if (!has_earlier) upload(knots.at(schedule_.time_at(begin)), place_of(earlier));
    upload(knots.at(schedule_.time_at(end)), place_of(1 - earlier));
  } else {
    std::vector<double> means(knots.site_count);
    for (const TimeNode& node :
         time_nodes(knots.indicator, schedule_.time_at(begin), length * schedule_.present_step(), 1)) {
      for (std::size_t i = 0; const float value : knots.at(node.time)) means[i++] += node.weight * value;
    }
    upload(as_floats(means), place_of(earlier));
  }
  upload(as_floats({static_cast<double>(earlier), static_cast<double>(begin - window),
                    is_straight ? 1 / length : 0}),
         entry.place.first);
  entry.ready_until = end;
  entry.later_knot = is_straight ? std::optional(1 - earlier) : std::nullopt;
}

}  // namespace lbm
