#include "driver/run/progress.hpp"

#include <fmt/format.h>

#include "solver/base/text.hpp"

namespace lbm {
namespace {

constexpr double seconds_per_bar = 0.2;
constexpr double most_seconds_per_line = 60;

}  // namespace

Index Progress::steps_until_update() const {
  const double pace =
      simulation_.ranks().least(static_cast<double>(simulation_.step() - first_step_) / stopwatch_.seconds());
  return 1 + static_cast<Index>(pace * seconds_per_bar);
}

void Progress::update() {
  const double now = stopwatch_.seconds();
  const auto done = static_cast<double>(simulation_.step() - first_step_);
  const Timing& timing = simulation_.setup().time;
  const auto steps = static_cast<double>(simulation_.schedule().expected(timing).steps);
  const double left = steps - static_cast<double>(simulation_.step());
  const double share = timing.end ? std::min(1.0, simulation_.time() / *timing.end) : 1 - left / steps;
  const int tenth = static_cast<int>(10 * share);
  const bool line_is_due = tenth > last_tenth_ || now - last_line_ >= most_seconds_per_line;
  if (!line_is_due && now - last_bar_ < seconds_per_bar) return;

  const std::string state = fmt::format(
      "{:3.0f}%  t = {:.4g} s  {:.0f} MLUPS  {} left", std::floor(100 * share), simulation_.time(),
      mlups(simulation_.updates_per_step(), done, now), duration_text(now * left / done));
  const int width = log_.terminal_width();
  if (line_is_due) {
    const std::string line = fmt::format("{}  (step {})", state, simulation_.step());
    width > 0 ? log_.record(line) : log_.note(line);
    last_tenth_ = tenth;
    last_line_ = now;
  }
  if (width > 0) {
    constexpr int room_for_state = 56;
    const int length = std::clamp(width - room_for_state, 0, 40);
    const std::string filled(static_cast<std::size_t>(share * length), '#');
    log_.show_status(fmt::format("[{:.<{}}] {}", filled, length, state).substr(0, width - 1));
  }
  last_bar_ = now;
}

}  // namespace lbm
