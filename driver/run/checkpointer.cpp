#include "driver/run/checkpointer.hpp"

#include <fmt/format.h>

#include "driver/run/signals.hpp"
#include "solver/base/text.hpp"

namespace lbm {

Checkpointer::Checkpointer(Simulation& simulation, RunFolder& run_folder, const CheckpointOutput& output,
                           Log& log, std::optional<double> wall_time, const Stopwatch& since_start)
    : simulation_(simulation),
      run_folder_(run_folder),
      output_(output),
      log_(log),
      wall_time_(wall_time),
      since_start_(since_start),
      cadence_(output.every, simulation.schedule()),
      first_step_(simulation.step()),
      seconds_to_write_(
          std::min(static_cast<double>(checkpoint_bytes(simulation, simulation.schedule().steps)) /
                       slow_disk_bytes_per_second,
                   wall_time.value_or(0) / 8)) {}

std::string Checkpointer::reason_to_stop(double seconds_to_flush) const {
  if (const int signal = stop_signal(); simulation_.ranks().any(signal != 0)) {
    return simulation_.ranks().first_text(signal != 0 ? signal_name(signal) : "");
  }
  // Each job gets some way, so that a chain of them ends.
  if (!wall_time_ || simulation_.step() == first_step_) return "";
  // For the steps that are handed out at once, for starting and ending, and for a disk that is busy.
  const double margin = std::min(0.25 * *wall_time_, 1 + 0.005 * *wall_time_) + 2 * seconds_to_write_ +
                        std::min(2 * seconds_to_flush, 0.6 * *wall_time_);
  return simulation_.ranks().any(since_start_.seconds() + margin >= *wall_time_) ? "the wall time" : "";
}

bool Checkpointer::is_due() const {
  const Index step = simulation_.step();
  if (step == first_step_) return false;
  if (output_.every_seconds) return simulation_.ranks().any(since_last_.seconds() >= *output_.every_seconds);
  return cadence_.first_at_or_after(step) == step;
}

void Checkpointer::write_last(const std::function<void()>& flush) {
  flush();
  const Ranks& ranks = simulation_.ranks();
  const auto needed = static_cast<std::uintmax_t>(checkpoint_bytes(simulation_, simulation_.step()));
  if (!ranks.any(ranks.is_first() && std::filesystem::space(run_folder_.folder().path()).available < needed))
    return write(flush);
  log_.warn(fmt::format(
      "The disk has no room for a last checkpoint of {}, so this run cannot be extended from its end. "
      "`initial.from` can start another from its last snapshot.",
      bytes_text(static_cast<double>(needed))));
}

void Checkpointer::write(const std::function<void()>& flush) {
  const Stopwatch writing;
  // A state that has blown up must not push out the sound ones. The next step would only then notice it.
  simulation_.air_totals();
  flush();
  const std::string name = run_folder_.checkpoints().write(simulation_, run_folder_.settings(),
                                                           run_folder_.case_text(), output_.keep);
  seconds_to_write_ = std::max(has_written_ ? seconds_to_write_ : 0, writing.seconds());
  has_written_ = true;
  since_last_ = {};
  log_.record(fmt::format("Checkpoint at {:.6g} s: {}, in {}", simulation_.time(), name,
                          duration_text(writing.seconds())));
}

}  // namespace lbm
