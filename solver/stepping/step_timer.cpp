#include "solver/stepping/step_timer.hpp"

#include <algorithm>
#include <numeric>

namespace lbm {

bool StepTimer::is_due() const {
  constexpr double seconds_between = 0.25;
  return markers_.empty() || since_start_.seconds() > std::max(seconds_between, 10 * usual_seconds_);
}

void StepTimer::start() {
  earlier_seconds_ = seconds();
  if (!laps_.empty()) usual_seconds_ = markers_[laps_.size()]->seconds_since(*markers_.front());
  laps_.clear();
  messages_.clear();
  is_running_ = true;
  mark();
  markers_.front()->wait();
  since_start_ = {};
}

void StepTimer::mark() {
  if (markers_.size() == laps_.size()) markers_.push_back(device_.make_marker());
  markers_[laps_.size()]->set();
}

void StepTimer::lap(const char* name, Phase phase, int level) {
  if (!is_running_) return;
  laps_.push_back({name, phase, 0, 0, level});
  mark();
}

void StepTimer::note_messages(double begin) {
  if (is_running_) messages_.push_back({"messages", Phase::exchange, begin, host_seconds()});
}

std::vector<StepTimer::Span> StepTimer::device_spans() const {
  std::vector<Span> spans = laps_;
  for (std::size_t i = 0; i < spans.size(); ++i) {
    markers_[i + 1]->wait();
    spans[i].begin = i == 0 ? 0 : spans[i - 1].end;
    spans[i].end = markers_[i + 1]->seconds_since(*markers_.front());
  }
  return spans;
}

std::vector<StepTimer::Span> StepTimer::timeline() const {
  std::vector<Span> spans = device_spans();
  spans.insert(spans.end(), messages_.begin(), messages_.end());
  std::stable_sort(spans.begin(), spans.end(),
                   [](const Span& a, const Span& b) { return a.begin < b.begin; });
  return spans;
}

std::vector<PhaseTimes> StepTimer::seconds() const {
  std::vector<PhaseTimes> times = earlier_seconds_;
  for (const Span& span : device_spans())
    times[span.level][static_cast<std::size_t>(span.phase)] += span.end - span.begin;
  return times;
}

std::vector<PhaseTimes> StepTimer::shares() const {
  std::vector<PhaseTimes> times = seconds();
  double total = 0;
  for (const PhaseTimes& level : times) total = std::accumulate(level.begin(), level.end(), total);
  for (PhaseTimes& level : times) {
    for (double& time : level) time = total > 0 ? time / total : 0;
  }
  return times;
}

}  // namespace lbm
