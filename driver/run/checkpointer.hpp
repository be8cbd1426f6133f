#pragma once

#include "driver/run/cadence.hpp"
#include "driver/run/log.hpp"
#include "driver/run/run_folder.hpp"
#include "solver/base/stopwatch.hpp"

namespace lbm {

/// Decides when a run saves itself and when it must stop, alike on all ranks: its functions are collective.
class Checkpointer {
 public:
  /// All arguments must outlive this.
  Checkpointer(Simulation& simulation, RunFolder& run_folder, const CheckpointOutput& output, Log& log,
               std::optional<double> wall_time, const Stopwatch& since_start);

  /// Empty, or the signal or the limit that ends the run now. A snapshot may be under way, and another about
  /// to begin.
  std::string reason_to_stop(double seconds_to_flush) const;
  bool is_due() const;
  const Cadence& cadence() const { return cadence_; }

  /// `flush` first brings the run's other files to the disk, which must be no older than a checkpoint.
  void write(const std::function<void()>& flush);

  /// The same at the end of a finished run, whose results a disk without room for it must not cost.
  void write_last(const std::function<void()>& flush);

 private:
  Simulation& simulation_;
  RunFolder& run_folder_;
  const CheckpointOutput& output_;
  Log& log_;
  std::optional<double> wall_time_;
  const Stopwatch& since_start_;
  Cadence cadence_;
  Index first_step_;
  Stopwatch since_last_;
  /// What the slowest one took; before the first, a cautious guess.
  double seconds_to_write_;
  bool has_written_ = false;
};

}  // namespace lbm
