#pragma once

#include "solver/base/stopwatch.hpp"
#include "solver/device/device.hpp"

namespace lbm {

enum class Phase : std::uint8_t { sweep, boundaries, exchange, scalars, interfaces };
/// Seconds, or shares of one, by phase.
using PhaseTimes = std::array<double, 5>;

/// Times the parts of some steps on their device. The host waits only at `start`.
class StepTimer {
 public:
  struct Span {
    const char* name;
    Phase phase;
    /// Seconds from `start`.
    double begin, end;
    int level = 0;
  };

  StepTimer(Device& device, int level_count) : device_(device), earlier_seconds_(level_count) {}

  /// Whether it has been long enough since the last `start` for timing to cost nothing.
  bool is_due() const;
  /// Waits for the device, so that its clock and the host's start together.
  void start();
  /// Ends a part of the device's work. Outside `start` and `stop` this does nothing, nor do the next two.
  void lap(const char* name, Phase phase, int level);
  double host_seconds() const { return is_running_ ? since_start_.seconds() : 0; }
  /// Notes that messages were under way from `begin` until now.
  void note_messages(double begin);
  void stop() { is_running_ = false; }

  /// Of the last steps that were timed. These wait for the device.
  std::vector<Span> timeline() const;
  /// Over all steps that were timed, level by level.
  std::vector<PhaseTimes> shares() const;

 private:
  void mark();
  std::vector<Span> device_spans() const;
  std::vector<PhaseTimes> seconds() const;

  Device& device_;
  bool is_running_ = false;
  Stopwatch since_start_;
  /// One more is in use than there are laps.
  std::vector<std::unique_ptr<Marker>> markers_;
  std::vector<Span> laps_;
  std::vector<Span> messages_;
  std::vector<PhaseTimes> earlier_seconds_;
  /// Of the steps that were timed before the last.
  double usual_seconds_ = 0;
};

}  // namespace lbm
